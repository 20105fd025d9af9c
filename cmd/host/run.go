package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/runfolder"
)

func (h *host) runCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:     "run CONFIG",
		Short:   "Train a model, score it on clean pictures and gratings, and write a report",
		Example: "  percept run configs/quickstart.yaml --out runs/no-edges --set losses.hed.weight=0",
		Args:    cobra.ExactArgs(1),
		RunE: h.wired(func(ctx context.Context, args []string) error {
			experiment, err := config.Load(args[0], os.Environ(), h.sets)
			if err != nil {
				return err
			}
			folder, err := runfolder.Claim(out, experiment.Name, h.lab.Compute.Device())
			if err != nil {
				return err
			}
			run, err := h.lab.Run(ctx, experiment, h.data.Open, folder)
			if err != nil {
				if weights := folder.Abandon(); weights != "" {
					h.logger.Info(fmt.Sprintf("the best weights so far are in %q", weights))
				}
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return h.printer.Run(run, folder.Path(), folder.Page())
		}),
	}
	command.Flags().StringVar(&out, "out", "", "`folder` for the results, which must hold no earlier ones (default: a new one under runs)")
	h.setFlag(command, "a key of the config")
	h.deviceFlags(command)
	return command
}
