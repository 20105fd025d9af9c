package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/illusionfiles"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/illusion"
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
	require(command, "data")
	command.Flags().IntVar(&c.config.PerCondition, "limit", 0, "take only this `number` of pictures, with the classes in proportion")
	command.Flags().Uint64Var(&c.seed, "seed", 0, "the `number` that decides which lines are deleted, mixed or jittered")

	flags := pflag.NewFlagSet("gratings", pflag.ContinueOnError)
	numbersFlag(flags, &c.config.Intervals, "intervals", "the lines' spacings in `pixels` (default 4,6,8,10,12,14)")
	flags.StringSliceVar(&c.config.Directions, "directions", nil, "the lines' `directions` (default hor,ver,ul,ur)")
	numbersFlag(flags, &c.config.Angles, "angles", "directions in `degrees` anticlockwise from the horizontal, from 0 to under 180")
	lines := &c.config.Lines
	flags.Float64Var(&lines.Width, "line-width", lines.Width, "the lines' width in `pixels`")
	flags.Float64Var(&lines.Shift, "shift", lines.Shift, "the `share` of the interval by which the ground's lines are past the figure's")
	flags.Float64Var(&lines.Contrast, "contrast", lines.Contrast, "the lines' Michelson `contrast` about mid-grey")
	flags.StringVar(&lines.Polarity, "polarity", lines.Polarity, "the lines' `polarity`: light or dark")
	flags.Float64Var(&lines.Radius, "radius", 0, "draw arcs, with this radius in `pixels` at the middle of the picture")
	flags.IntVar(&lines.Jitter, "jitter", 0, "slide each line along itself at random, by up to so many `pixels`")
	flags.IntVar(&lines.Gap, "gap", 0, "part the figure's lines from the ground's by so many `pixels`; a negative gap is an overlap")
	flags.StringSliceVar(&c.config.Conditions, "conditions", nil, "choose the conditions by their `names` instead, such as ag_i8_hor,ag_i7.5_a30_w2")
	flags.Float64Var(&c.config.Offset, "offset", 0, "move the lines by so many `pixels`")
	flags.StringVar(&c.config.Masks, "masks", c.config.Masks, "the `rule` that finds a figure: threshold, otsu, or auto, which is otsu for Fashion-MNIST alone")
	flags.StringVar(&c.config.MaskFolder, "mask-folder", "", "take the figures from the masks in this `folder`, named as the pictures are")
	numbersFlag(flags, &c.config.Deleted.Shares, "deleted", "add gratings with these `shares` of their lines deleted, such as 0.1,0.4")
	flags.Float64Var(&c.config.Deleted.Interval, "deleted-interval", c.config.Deleted.Interval, "their spacing in `pixels`")
	numbersFlag(flags, &c.config.Mixed.Shares, "mixed", "add gratings of two spacings, with these `probabilities` of the first, such as 0.3,0.7")
	numbersFlag(flags, &c.config.Mixed.Intervals, "mixed-intervals", "their two spacings in `pixels`")
	return flags
}

func (h *host) stimuliCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "stimuli",
		Short:   "Draw stimuli and save them as pictures",
		Example: "  percept stimuli gratings --data mnist-sample --out ag-mnist",
	}
	return group(command, h.gratingsCommand(), h.kanizsaCommand(), h.illusionsCommand())
}

func (h *host) gratingsCommand() *cobra.Command {
	var choice gratingChoice
	var drawing experiment.Drawing
	var writer datasets.GratingWriter
	command := &cobra.Command{
		Use:   "gratings --data FOLDER|NAME --out FOLDER",
		Short: "Save a set's test pictures as abutting gratings, in one folder a condition with a list file",
		Example: "  percept stimuli gratings --data mnist-sample --out ag-mnist\n" +
			"  percept stimuli gratings --data my-pictures --masks otsu --intervals 4,8 --directions hor --offset 1 --out moved\n" +
			"  percept stimuli gratings --data mnist-sample --intervals 7.5 --angles 30 --line-width 2 --radius 112 --out arcs",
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
			return h.printer.Export(export, writer.Path)
		}),
	}
	command.Flags().AddFlagSet(choice.flags(command))
	command.Flags().StringVar(&writer.Path, "out", "", "a new or empty `folder` for the gratings")
	require(command, "out")
	command.Flags().IntVar(&drawing.Size, "size", stimuli.PublishedSize, "the gratings' side in `pixels`")
	return command
}

func (h *host) kanizsaCommand() *cobra.Command {
	figures := stimuli.DefaultKanizsa(stimuli.PublishedSize)
	var folder string
	command := &cobra.Command{
		Use:   "kanizsa --out FOLDER",
		Short: "Save Kanizsa's triangle and square, each also with its discs turned away and with a real outline",
		Example: "  percept stimuli kanizsa --out kanizsa\n" +
			"  percept stimuli kanizsa --size 512 --side 0.4 --support 0.4 --angle 30 --dark --out large",
		Args: cobra.NoArgs,
		RunE: h.wired(func(context.Context, []string) error {
			files, err := illusionfiles.WriteKanizsa(folder, figures)
			if err != nil {
				return err
			}
			return h.printer.Kanizsa(figures, folder, files)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&folder, "out", "", "a new or empty `folder` for the figures")
	require(command, "out")
	flags.IntVar(&figures.Size, "size", figures.Size, "the pictures' side in `pixels`")
	flags.Float64Var(&figures.Side, "side", figures.Side, "a figure's side, as a `share` of the picture's")
	flags.Float64Var(&figures.Support, "support", figures.Support, "the `share` of each side that lies within the discs")
	flags.Float64Var(&figures.Angle, "angle", 0, "turn the figures anticlockwise by so many `degrees`")
	flags.BoolVar(&figures.Dark, "dark", false, "draw black on white")
	return command
}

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
	require(command, "out")
	flags.IntVar(&export.Size, "size", illusion.PublishedSize, "the pictures' side in `pixels`")
	flags.BoolVar(&export.Units, "units", false, "also save the concentric and uniform-colour patterns of 'measure units'")
	return command
}
