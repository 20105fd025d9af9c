package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/core/experiment"
)

func (h *host) evaluateCommand() *cobra.Command {
	var choice gratingChoice
	var predictions string
	command := &cobra.Command{
		Use:   "evaluate --weights FILE --data FOLDER|NAME",
		Short: "Score a model on labelled pictures, and on gratings drawn from them",
		Example: "  percept evaluate --weights runs/first/weights.safetensors --data mnist-sample --gratings --limit 100\n" +
			"  percept evaluate --weights runs/first/weights.safetensors --data mnist --intervals 6 --deleted 0.1,0.2,0.4,0.8 --predictions all.csv",
		Args: cobra.NoArgs,
	}
	ofGratings := choice.flags(command)
	ofGratings.StringVar(&choice.config.GratingFolder, "grating-folder", "", "score the ready-made gratings in this `folder`, in place of drawn ones")
	command.Flags().AddFlagSet(ofGratings)
	command.Flags().BoolVar(&choice.config.Gratings, "gratings", false, "also score gratings, as published and moved by one pixel; any flag that chooses them implies this")
	command.Flags().StringVar(&predictions, "predictions", "", "write every prediction to this new CSV `file`")
	h.weightsFlag(command)
	h.deviceFlags(command)

	command.RunE = h.wired(func(ctx context.Context, _ []string) (err error) {
		ofGratings.VisitAll(func(flag *pflag.Flag) { choice.config.Gratings = choice.config.Gratings || flag.Changed })
		var file *report.PredictionsFile
		if predictions != "" {
			if file, err = report.ClaimPredictions(predictions); err != nil {
				return err
			}
			defer file.Release()
		}
		evaluation, err := h.evaluate(ctx, choice)
		if err == nil && file != nil {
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
	observer, err := h.observer(ctx, choice.source)
	if err != nil {
		return experiment.Evaluation{}, err
	}
	data, err := h.data.OpenTest(ctx, choice.source, observer.Classes(), choice.config.PerCondition)
	if err != nil {
		return experiment.Evaluation{}, err
	}
	exam, err := h.lab.SetExam(ctx, observer, data, choice.config, choice.seed)
	if err != nil {
		return experiment.Evaluation{}, err
	}
	evaluation, err := h.lab.Evaluate(ctx, observer, exam)
	evaluation.Cite(data, observer.Spec())
	return evaluation, err
}
