package main

import (
	"context"

	"github.com/spf13/cobra"
)

func (h *host) preprocessCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "preprocess SCANS.yaml --out FILE.h5",
		Short: "Turn fMRIPrep's runs into one sample for each trial, and save them as BData",
		Long: `Turn fMRIPrep's runs into one sample for each trial, and save them as BData.

The YAML file says where the scans are:

  bids: /data/study
  subject: "01"
  task: training
  space: T1w
  rois: {V1: v1.nii.gz, V2: v2.nii.gz}

or lists them:

  mask: visual.nii.gz
  runs:
    - {bold: run1.nii.gz, events: run1_events.tsv, confounds: run1_confounds.tsv}

docs/preprocessing.md has the steps and the other keys.`,
		Example: "  percept preprocess scans.yaml --set task=Illusion --out S1-illusion.h5",
		Args:    cobra.ExactArgs(1),
		RunE: h.wired(func(ctx context.Context, args []string) error {
			saved, err := h.files().Preprocess(ctx, args[0], h.sets, out)
			if err != nil {
				return err
			}
			return h.printer.Preprocessed(saved, out)
		}),
	}
	command.Flags().StringVar(&out, "out", "", "the new `file`, ending in .h5")
	require(command, "out")
	h.setFlag(command, "a key of the YAML file")
	return command
}
