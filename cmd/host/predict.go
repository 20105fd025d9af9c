package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/edgemaps"
	"github.com/percept-vision/percept/adapters/imagefile"
)

func (h *host) predictCommand() *cobra.Command {
	var edges string
	command := &cobra.Command{
		Use:     "predict --weights FILE IMAGE...",
		Short:   "Classify pictures, and draw their edge maps",
		Example: "  percept predict --weights runs/first/weights.safetensors --edges maps seven.png two.jpg",
		Args:    cobra.MinimumNArgs(1),
		RunE: h.wired(func(ctx context.Context, files []string) error {
			observer, err := h.observer(ctx)
			if err != nil {
				return err
			}
			predictions, err := h.lab.Predict(ctx, observer, files, imagefile.Read, edgemaps.Into(edges))
			if err != nil {
				return err
			}
			return h.printer.Predictions(predictions)
		}),
	}
	command.Flags().StringVar(&edges, "edges", "", "`folder` in which to save edge maps")
	h.weightsFlag(command)
	h.deviceFlags(command)
	return command
}
