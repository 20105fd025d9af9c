package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/illusionfiles"
	"github.com/percept-vision/percept/core/illusion"
)

func (h *host) illusionsCommand() *cobra.Command {
	var export illusionfiles.Export
	command := &cobra.Command{
		Use:   "illusions --out FOLDER",
		Short: "Save the 38 abutting-line and neon-colour stimuli of Cheng et al., with their expected surfaces and a table",
		Example: "  percept stimuli illusions --out illusions\n" +
			"  percept stimuli illusions --size 227 --units --out small",
		Args: cobra.NoArgs,
		RunE: h.wired(func(ctx context.Context, _ []string) error {
			files, err := export.Write(ctx, h.lab)
			if err != nil {
				return err
			}
			return h.printer.Illusions(export.Folder, export.Size, files)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&export.Folder, "out", "", "a new or empty `folder` for the stimuli")
	_ = command.MarkFlagRequired("out")
	flags.IntVar(&export.Size, "size", illusion.PublishedSize, "the pictures' side in `pixels`")
	flags.BoolVar(&export.Units, "units", false, "also save the concentric and uniform-colour patterns of 'measure units'")
	return command
}
