package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/features"
)

func (h *host) featuresCommand() *cobra.Command {
	var layers []string
	var out, data string
	var train bool
	var limit uint
	command := &cobra.Command{
		Use:   "features --weights W --layer L IMAGE|FOLDER...",
		Short: "Save the activations of a model's layers for pictures",
		Example: "  percept features --weights endstop-mnist --layer conv4 --data mnist-sample --out conv4.npy\n" +
			"  percept features --weights bvlc_reference_caffenet.pt --backbone caffenet --layer conv1,relu6 --out features/caffenet stimuli",
		Args: func(_ *cobra.Command, paths []string) error {
			if (len(paths) == 0) == (data == "") {
				return errors.New("give either pictures and their folders, or --data")
			}
			if data == "" && (train || limit > 0) {
				return errors.New("--train and --limit choose from --data")
			}
			return nil
		},
	}
	pictures := func(ctx context.Context, paths []string) (features.Pictures, error) {
		if data == "" {
			files, err := datasets.FindPictures(ctx, paths)
			return features.FromFiles(files, imagefile.Read), err
		}
		part, err := h.data.OpenPart(ctx, data, train, int(limit))
		if err != nil {
			return features.Pictures{}, err
		}
		return features.FromDataset(part), nil
	}
	command.RunE = h.wired(func(ctx context.Context, paths []string) error {
		shown, err := pictures(ctx, paths)
		if err != nil {
			return err
		}
		network, err := h.network(ctx)
		if err != nil {
			return err
		}
		out = cmp.Or(out, filepath.Join("features", network.Traits().Name))
		stored, err := features.Store(ctx, network, layers, shown, h.lab.Progress, h.files(), out)
		if err != nil {
			return err
		}
		return h.printer.Features(stored)
	})
	flags := command.Flags()
	flags.StringSliceVar(&layers, "layer", nil, "`names` of layers, as 'percept layers' lists them, or logits; may be repeated")
	require(command, "layer")
	flags.StringVar(&out, "out", "", "a `folder`, which gets LAYER/LABEL.mat as bdpy reads them, or a .npy file (default: features/BACKBONE)")
	flags.StringVar(&data, "data", "", "take the test pictures of this data set, a `folder or name`")
	flags.BoolVar(&train, "train", false, "take its training pictures instead")
	flags.UintVar(&limit, "limit", 0, "take at most this `number` of them: the first of each class, in proportion")
	h.networkFlags(command)
	h.deviceFlags(command)
	return command
}
