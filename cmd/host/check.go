package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
)

func (h *host) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "check CONFIG",
		Short:   "Validate a config, and estimate its run's time and memory",
		Example: "  percept check configs/icpnet-mnist.yaml --set training.epochs=10",
		Args:    cobra.ExactArgs(1),
		RunE: h.wired(func(ctx context.Context, args []string) error {
			experiment, err := config.Load(args[0], os.Environ(), h.sets)
			if err != nil {
				return err
			}
			forecast, err := h.lab.Check(ctx, experiment, h.data.OpenOffline)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return h.printer.Forecast(forecast)
		}),
	}
	h.setFlag(command, "a key of the config")
	h.deviceFlags(command)
	return command
}
