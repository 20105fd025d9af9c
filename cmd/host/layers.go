package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/core/model"
)

func (h *host) layersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "layers BACKBONE | --observer NAME|FILE",
		Short:   "List a backbone's or an observer's layers, and say which have Grad-CAM",
		Example: "  percept layers icpnet --set size=112\n  percept layers --observer model.py",
		Args: func(command *cobra.Command, args []string) error {
			if h.weights.observer != "" {
				return cobra.NoArgs(command, args)
			}
			return cobra.ExactArgs(1)(command, args)
		},
		RunE: h.wired(func(ctx context.Context, args []string) error {
			if h.weights.observer != "" {
				network, err := h.observer(ctx)
				if err != nil {
					return err
				}
				return h.printer.Layers(network.Layers())
			}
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
	h.observerFlag(command)
	return command
}
