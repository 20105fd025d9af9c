package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/runfolder"
)

func (h *host) reportCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:     "report FOLDER...",
		Short:   "Set runs side by side with the ICPNet paper's scores, in one page",
		Example: "  percept report runs/table-6 runs/my-model --out runs/comparison",
		Args:    cobra.MinimumNArgs(1),
		RunE: h.wired(func(_ context.Context, folders []string) error {
			overview, err := runfolder.ClaimOverview(out, "comparison")
			if err != nil {
				return err
			}
			defer overview.Release()
			return h.compare(folders, overview, nil)
		}),
	}
	command.Flags().StringVar(&out, "out", "", "`folder` for the page and its tables, or the page's own name if it ends in .html (default: a new folder under runs)")
	return command
}

func (h *host) compare(folders []string, overview runfolder.Overview, warnings []string) error {
	comparison, err := runfolder.Compare(folders, warnings)
	if err != nil {
		return err
	}
	if err := overview.Save(comparison); err != nil {
		return err
	}
	return h.printer.Comparison(comparison, overview.Folder(), overview.Page())
}
