package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
)

func (h *host) evaluateCommand() *cobra.Command {
	var choice gratingChoice
	var predictions string
	command := &cobra.Command{
		Use:   "evaluate --weights FILE --data FOLDER|NAME",
		Short: "Score a model on labelled pictures, and on gratings drawn from them",
		Example: "  percept evaluate --weights runs/first/weights.safetensors --data mnist-sample --gratings --limit 100\n" +
			"  percept evaluate --weights runs/first/weights.safetensors --data mnist --intervals 6 --deleted 0.1,0.2,0.4,0.8 --predictions all.csv\n" +
			"  percept evaluate --weights runs/first/weights.safetensors --data mnist --controls --control-limit 200\n" +
			"  percept evaluate --observer model.py --data silhouettes --gratings",
		Args: cobra.NoArgs,
	}
	ofGratings := choice.flags(command)
	ofGratings.StringVar(&choice.config.GratingFolder, "grating-folder", "", "score the ready-made gratings in this `folder`, in place of drawn ones")
	ofGratings.BoolVar(&choice.config.Controls, "controls", false, "also run the control battery: every offset, curves over one factor at a time, and Kanizsa figures")
	ofGratings.StringSliceVar(&choice.config.ControlParts, "control-parts", nil, "run only these `parts` of it: offsets, curves, weakening or kanizsa")
	ofGratings.IntVar(&choice.config.PerControl, "control-limit", choice.config.PerControl, "run it on at most this `number` of the gratings' pictures; 0 is all")
	command.Flags().AddFlagSet(ofGratings)
	command.Flags().BoolVar(&choice.config.Gratings, "gratings", false, "also score gratings, as published and moved by one pixel; any flag that chooses them implies this")
	command.Flags().StringVar(&predictions, "predictions", "", "write every prediction to this new CSV `file`")
	h.networkFlags(command)
	h.deviceFlags(command)

	command.RunE = h.wired(func(ctx context.Context, _ []string) (err error) {
		var chosen []string
		ofGratings.VisitAll(func(flag *pflag.Flag) { chosen = append(chosen, flag.Name) })
		if err := cmp.Or(implyFlag(command.Flags(), "controls", "control-limit", "control-parts"), implyFlag(command.Flags(), "gratings", chosen...)); err != nil {
			return err
		}
		var file report.PredictionsFile
		if predictions != "" {
			if file, err = report.BeginPredictions(predictions); err != nil {
				return err
			}
			defer file.Release()
		}
		evaluation, err := h.evaluate(ctx, choice)
		if err == nil && predictions != "" {
			err = file.Save(evaluation.Predictions)
		}
		if err != nil {
			return err
		}
		return h.printer.Evaluation(evaluation)
	})
	return command
}

func (h *host) evaluate(ctx context.Context, choice gratingChoice) (experiment.Evaluation, error) {
	network, err := h.classifier(ctx, choice.source)
	if err != nil {
		return experiment.Evaluation{}, err
	}
	data, err := h.data.OpenTest(ctx, choice.source, network.Traits().Classes, choice.config.PerCondition)
	if err != nil {
		return experiment.Evaluation{}, err
	}
	// A run's folder can tell that nothing trained the edge map. Damage to it does not harm the weights.
	var training results.Training
	if origin, err := runfolder.Origin(h.weights.Weights); err == nil && origin != nil {
		training = origin.Run.Training
	}
	return h.lab.EvaluateNetwork(ctx, network, training, data, choice.config, choice.seed)
}
