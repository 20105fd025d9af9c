package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/illusionfiles"
	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/tuning"
)

func (h *host) measureCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "measure",
		Short:   "Measure illusory lines and colour in pictures, or in a network's units",
		Example: "  percept measure line illusions/abuttingLine*.png",
	}
	line := measuring(h, experiment.Lab.MeasureLines, &cobra.Command{
		Use:   "line IMAGE...",
		Short: "Find each picture's principal orientation, as a whole and in disks on and off the illusory line",
		Example: "  percept measure line illusions/abuttingLine*.png\n" +
			"  percept measure line --stimulus abuttingLine005 --json my-reconstructions",
	}, func(lines []experiment.MeasuredLine) error { return h.printer.Lines(lines) })
	colour := measuring(h, experiment.Lab.MeasureColours, &cobra.Command{
		Use:     "colour IMAGE...",
		Aliases: []string{"color"},
		Short:   "Regress each picture's redness on the expected surface, with the stimulus and without it",
		Example: "  percept measure colour illusions/fillingin*.png\n" +
			"  percept measure colour --stimulus neonVarinImg001 --json seen.tiff",
	}, func(colours []experiment.MeasuredColour) error { return h.printer.Colours(colours) })
	return group(command, line, colour, h.reconstructionsCommand(), h.unitsCommand())
}

// measuring makes a command take a measure of the pictures and folders that are its arguments.
func measuring[Result any](h *host, take func(experiment.Lab, context.Context, experiment.MeasureRequest) (Result, error), command *cobra.Command, show func(Result) error) *cobra.Command {
	request := experiment.MeasureRequest{Read: imagefile.Read}
	command.Flags().StringVar(&request.Stimulus, "stimulus", "", "the `name` of the stimulus that the pictures show (default: the one in each file's name)")
	command.Args = cobra.MinimumNArgs(1)
	command.RunE = h.wired(func(ctx context.Context, args []string) (err error) {
		if request.Files, err = datasets.FindPictures(ctx, args); err != nil {
			return err
		}
		result, err := take(h.lab, ctx, request)
		if err != nil {
			return err
		}
		return show(result)
	})
	return command
}

func tablesFlag(command *cobra.Command, folder *newfolder.Folder) {
	command.Flags().StringVar(&folder.Path, "out", "", "a new or empty `folder` for the results, as CSV tables and JSON")
}

func (h *host) reconstructionsCommand() *cobra.Command {
	var out newfolder.Folder
	options := findings.DefaultOptions()
	command := &cobra.Command{
		Use:   "reconstructions FOLDER",
		Short: "Measure the pictures in FOLDER/SUBJECT/AREA, and test each subject's areas for the illusions",
		Example: "  percept measure reconstructions recon_images/GAN --out findings\n" +
			"  percept measure reconstructions seen --baseline noise --blind shuffled --json",
		Args: cobra.ExactArgs(1),
		RunE: h.wired(func(ctx context.Context, args []string) error {
			if err := out.Check(); err != nil {
				return err
			}
			tree, err := illusionfiles.OpenTree(ctx, args[0], slices.Concat(options.Baselines, options.Blind))
			if err != nil {
				return err
			}
			options.Baselines = tree.Baselines
			found, err := h.lab.MeasureTrials(ctx, tree.Trials, imagefile.Read, options)
			if found.Warnings = append(found.Warnings, tree.Warnings...); err == nil && out.Path != "" {
				err = report.WriteFindings(out.Path, found, tree.Trials)
			}
			if err != nil {
				return err
			}
			return h.printer.Findings(found)
		}),
	}
	tablesFlag(command, &out)
	flags := command.Flags()
	flags.StringSliceVar(&options.Baselines, "baseline", nil, "`areas` that hold no illusion by construction, beside any whose name starts with stimulus_feature")
	flags.StringSliceVar(&options.Blind, "blind", nil, "baseline `areas` that know nothing of the stimulus, such as shuffled labels")
	flags.IntVar(&options.Permutations, "permutations", options.Permutations, "the `number` of permutations in each test")
	flags.Float64Var(&options.Level, "level", options.Level, "the significance `level`")
	flags.Uint64Var(&options.Seed, "seed", 0, "the `number` that decides the permutations")
	return command
}

func (h *host) unitsCommand() *cobra.Command {
	var out newfolder.Folder
	options := tuning.DefaultOptions()
	command := &cobra.Command{
		Use:   "units --weights W --layer NAME",
		Short: "Ask whether a network's units that prefer a real line, or real red, answer the illusion alike",
		Example: "  percept measure units --weights endstop-mnist --layer final --pairs 10\n" +
			"  percept measure units --weights caffenet.pt --backbone caffenet --layer relu2,relu5,relu6 --out tuning",
		Args: cobra.NoArgs,
		RunE: h.wired(func(ctx context.Context, _ []string) error {
			if err := out.Check(); err != nil {
				return err
			}
			network, err := h.network(ctx)
			if err != nil {
				return err
			}
			results, err := tuning.Analyse(ctx, network.Observer(), options, h.lab.Progress)
			if err == nil && out.Path != "" {
				err = report.WriteTuning(out.Path, results)
			}
			if err != nil {
				return err
			}
			return h.printer.Tuning(results)
		}),
	}
	tablesFlag(command, &out)
	flags := command.Flags()
	flags.StringSliceVar(&options.Layers, "layer", nil, "the layers' `names`, as 'percept layers' lists them")
	require(command, "layer")
	flags.IntVar(&options.Centre, "centre", options.Centre, "examine the units of this `number` of places across the middle of a layer")
	flags.Float64Var(&options.Top, "top", options.Top, "choose at most this `share` of them")
	flags.IntVar(&options.Pairs, "pairs", options.Pairs, "the `number` of random pairs of phases for the concentric patterns")
	flags.Uint64Var(&options.Seed, "seed", 0, "the `number` that decides the phases")
	h.networkFlags(command)
	h.deviceFlags(command)
	return command
}
