package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/experiment"
)

func (h *host) runCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:     "run CONFIG",
		Short:   "Train a model, score it on clean pictures and gratings, and write a report",
		Example: "  percept run configs/quickstart.yaml --out runs/no-edges --set losses.hed.weight=0",
		Args:    cobra.ExactArgs(1),
		RunE: h.configured(func(ctx context.Context, path string, config experiment.Config) error {
			folder, err := runfolder.Claim(out, config.Name, h.lab.Compute.Device())
			if err != nil {
				return err
			}
			run, err := h.lab.Run(ctx, config, h.data.Open, folder)
			if err != nil {
				if weights := folder.Abandon(); weights != "" {
					h.logger.Info(fmt.Sprintf("the best weights so far are in %q", weights))
				}
				return fmt.Errorf("%s: %w", path, err)
			}
			return h.printer.Run(run, folder.Path(), folder.Page())
		}),
	}
	command.Flags().StringVar(&out, "out", "", "`folder` for the results, which must hold no earlier ones (default: a new one under runs)")
	h.setFlag(command, "a key of the config")
	h.deviceFlags(command)
	return command
}
