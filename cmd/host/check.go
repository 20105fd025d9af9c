package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/core/experiment"
)

func (h *host) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "check CONFIG",
		Short:   "Validate a config, and estimate its run's time and memory",
		Example: "  percept check configs/icpnet-mnist.yaml --set training.epochs=10",
		Args:    cobra.ExactArgs(1),
		RunE: h.configured(func(ctx context.Context, path string, config experiment.Config) error {
			forecast, err := h.lab.Check(ctx, config, h.data.OpenOffline)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return h.printer.Forecast(forecast)
		}),
	}
	h.setFlag(command, "a key of the config")
	h.deviceFlags(command)
	return command
}
