package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/reconstructions"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

func (h *host) reconstructCommand() *cobra.Command {
	var order reconstructions.Order
	command := &cobra.Command{
		Use:   "reconstruct --generator NAME --features PATH --out DIR",
		Short: "Turn features into pictures",
		Example: "  percept reconstruct --generator gan --checkpoint digits.safetensors --features decoded.npy --out pictures\n" +
			"  percept reconstruct --generator icnn --weights endstop-mnist --layer conv2,conv4 --features features --rescale none --out pictures",
		Args: cobra.NoArgs,
		RunE: h.wired(func(ctx context.Context, _ []string) (err error) {
			if order.Backbone, order.Options, err = h.inverted(ctx); err != nil {
				return err
			}
			var index reconstruct.Index
			if err := h.aside(ctx, runfolder.Within(order.Out), func(workspace ports.Workspace) (err error) {
				order.Workspace = workspace
				index, err = h.desk().Reconstruct(ctx, order)
				return err
			}); err != nil {
				return err
			}
			return h.printer.Reconstructions(index, order.Out)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&order.Features, "features", "", "`path` of an array, of a folder of features, or of a folder of layers; {layer} in it stands for each layer")
	flags.StringVar(&order.Out, "out", "", "new or empty `folder` for the pictures")
	flags.StringVar(&order.Checkpoint, "checkpoint", "", "`file` of the generator's weights, trained here or published; for icnn, a gan's, as its prior")
	flags.StringSliceVar(&order.LayerNames, "layer", nil, "`names` of the features' layers (default: the checkpoint's, or relu6 for a published one)")
	flags.StringVar((*string)(&order.Rescaling), "rescale", string(reconstruct.AboutMean), "give decoded features the reference deviation, about their mean or about zero; none is for a stimulus's own")
	flags.StringVar(&order.Reference, "deviations", "", "`file` of reference deviations, or a data set or folder of pictures to compute them from (default: the checkpoint's)")
	flags.IntVar(&order.NoiseDraws, "noise", 0, "add decoding noise to a stimulus's own features, and make this `number` of pictures of each")
	flags.StringVar(&order.Decoded, "noise-decoded", "", "`path` of the decoded features whose errors are the noise")
	flags.StringVar(&order.Truth, "noise-true", "", "`path` of the true features of those trials' stimuli")
	h.generatorFlags(command, &order.Generator, &order.Seed)
	require(command, "features", "out")
	return command
}

func (h *host) generatorCommand() *cobra.Command {
	var course reconstructions.Course
	train := &cobra.Command{
		Use:   "train --generator NAME --weights W --layer L --data DATA --out FILE",
		Short: "Train a generator to invert a layer of a backbone",
		Example: "  percept generator train --generator gan --weights endstop-mnist --layer conv6 --data mnist-sample \\\n" +
			"    --set size=28 --set channels=1 --set width=8 --set feature_loss=0 --out digits.safetensors",
		Args: cobra.NoArgs,
		RunE: h.wired(func(ctx context.Context, _ []string) (err error) {
			if course.Backbone, course.Options, err = h.inverted(ctx); err != nil {
				return err
			}
			var trained reconstruct.Trained
			if err := h.aside(ctx, runfolder.Beside(course.Out), func(workspace ports.Workspace) (err error) {
				course.Workspace = workspace
				trained, err = h.desk().Train(ctx, course)
				return err
			}); err != nil {
				return err
			}
			return h.printer.TrainedGenerator(trained, course.Out)
		}),
	}
	flags := train.Flags()
	flags.StringVar(&course.Layer, "layer", "", "`name` of the layer to invert, as 'percept layers' lists them")
	flags.StringVar(&course.Data, "data", "", "a data set's `name` or folder, whose training set is used, or any folder of pictures")
	flags.StringArrayVar(&course.Exclude, "exclude", nil, "leave out what equals these pictures: a `file`, a folder, or an array such as digits.mat:stimTest; may be repeated")
	flags.StringVar(&course.Out, "out", "", "new `file` for the weights")
	h.generatorFlags(train, &course.Generator, &course.Seed)
	require(train, "weights", "layer", "data", "out")
	return group(&cobra.Command{Use: "generator", Short: "Train image generators", Example: train.Example}, train)
}

func (h *host) generatorFlags(command *cobra.Command, name *string, seed *uint64) {
	flags := command.Flags()
	flags.StringVar(name, "generator", "", "`name` of the plugin: gan, diffusion or icnn")
	flags.Uint64Var(seed, "seed", 1, "`number` that decides all that is random")
	h.weightsFlag(command)
	refuseObserver(command)
	flags.Lookup("set").Usage = "override an option of the generator, or backbone.options.NAME, as `key=value`; may be repeated"
	h.deviceFlags(command)
	h.saveEveryFlag(command)
	require(command, "generator")
}

// inverted loads the backbone of --weights, if there is one, and gives the options that are the generator's.
func (h *host) inverted(ctx context.Context) (*model.Model, ports.Options, error) {
	var own []string
	h.sets, own = config.SplitBackbone(h.sets)
	options, err := config.Options(own)
	if err != nil || h.weights.Weights == "" && h.weights.Backbone == "" && len(h.sets) == 0 {
		return nil, options, err
	}
	if h.weights.Weights == "" {
		return nil, nil, ports.BadInput("the backbone and its options need its --weights")
	}
	backbone, err := h.model(ctx, "")
	return backbone, options, err
}

func (h *host) desk() reconstructions.Desk {
	return reconstructions.Desk{Studio: reconstruct.Studio{Plugins: h.lab.Plugins, Progress: h.lab.Progress}, OpenPictures: h.data.OpenUnlabelled}
}
