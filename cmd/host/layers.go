package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/core/model"
)

func (h *host) layersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "layers BACKBONE",
		Short:   "List a backbone's layers, and say which have Grad-CAM",
		Example: "  percept layers icpnet --set size=112",
		Args:    cobra.ExactArgs(1),
		RunE: h.wired(func(ctx context.Context, args []string) error {
			options, err := config.Options(h.sets)
			if err != nil {
				return err
			}
			layers, err := model.Layers(ctx, h.lab.Plugins, args[0], options)
			if err != nil {
				return err
			}
			return h.printer.Layers(layers)
		}),
	}
	h.setFlag(command, "an option of the backbone")
	return command
}
