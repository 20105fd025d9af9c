package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/stimuli"
)

// gratingChoice is the flags with which evaluate and stimuli choose the same gratings.
type gratingChoice struct {
	source string
	seed   uint64
	config experiment.EvaluationConfig
}

// flags adds those that choose the pictures, and returns those that choose their gratings.
func (c *gratingChoice) flags(command *cobra.Command) *pflag.FlagSet {
	c.config = experiment.DefaultEvaluation()
	command.Flags().StringVar(&c.source, "data", "", "a `folder` with one subfolder a class, with list files or with IDX files; a list file; or a data set's name")
	_ = command.MarkFlagRequired("data")
	command.Flags().IntVar(&c.config.PerCondition, "limit", 0, "take only this `number` of pictures, with the classes in proportion")
	command.Flags().Uint64Var(&c.seed, "seed", 0, "the `number` that decides which lines are deleted and how intervals are mixed")

	flags := pflag.NewFlagSet("gratings", pflag.ContinueOnError)
	flags.IntSliceVar(&c.config.Intervals, "intervals", nil, "the lines' spacings in `pixels` (default 4,6,8,10,12,14)")
	flags.StringSliceVar(&c.config.Directions, "directions", nil, "the lines' `directions` (default hor,ver,ul,ur)")
	flags.StringVar(&c.config.Masks, "masks", c.config.Masks, "the `rule` that finds a figure: threshold, otsu, or auto, which is otsu for Fashion-MNIST alone")
	flags.StringVar(&c.config.MaskFolder, "mask-folder", "", "take the figures from the masks in this `folder`, named as the pictures are")
	flags.Float64SliceVar(&c.config.Deleted.Shares, "deleted", nil, "add gratings with these `shares` of their lines deleted, such as 0.1,0.4")
	flags.IntVar(&c.config.Deleted.Interval, "deleted-interval", c.config.Deleted.Interval, "their spacing in `pixels`")
	flags.Float64SliceVar(&c.config.Mixed.Shares, "mixed", nil, "add gratings of two spacings, with these `probabilities` of the first, such as 0.3,0.7")
	flags.IntSliceVar(&c.config.Mixed.Intervals, "mixed-intervals", c.config.Mixed.Intervals, "their two spacings in `pixels`")
	return flags
}

func (h *host) stimuliCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "stimuli",
		Short:   "Draw stimuli and save them as pictures",
		Example: "  percept stimuli gratings --data mnist-sample --out ag-mnist",
		// Without these two, an unknown kind would pass as a request for help.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(h.gratingsCommand())
	return command
}

func (h *host) gratingsCommand() *cobra.Command {
	var choice gratingChoice
	var drawing experiment.Drawing
	var writer datasets.GratingWriter
	command := &cobra.Command{
		Use:   "gratings --data FOLDER|NAME --out FOLDER",
		Short: "Save a set's test pictures as abutting gratings, in one folder a condition with a list file",
		Example: "  percept stimuli gratings --data mnist-sample --out ag-mnist\n" +
			"  percept stimuli gratings --data my-pictures --masks otsu --intervals 4,8 --directions hor --offset 1 --out moved",
		Args: cobra.NoArgs,
		RunE: h.wired(func(ctx context.Context, _ []string) error {
			if err := writer.Check(); err != nil {
				return err
			}
			data, err := h.data.OpenTest(ctx, choice.source, nil, choice.config.PerCondition)
			if err != nil {
				return err
			}
			drawing.Seed = choice.seed
			export, err := h.lab.ExportGratings(ctx, data, choice.config, drawing, &writer)
			if err != nil {
				return err
			}
			return h.printer.Export(export, writer.Folder)
		}),
	}
	command.Flags().AddFlagSet(choice.flags(command))
	command.Flags().StringVar(&writer.Folder, "out", "", "a new or empty `folder` for the gratings")
	_ = command.MarkFlagRequired("out")
	command.Flags().IntVar(&drawing.Size, "size", stimuli.PublishedSize, "the gratings' side in `pixels`")
	command.Flags().IntVar(&drawing.Offset, "offset", 0, "move the lines by so many `pixels`")
	return command
}
