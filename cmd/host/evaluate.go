package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/core/experiment"
)

func (h *host) evaluateCommand() *cobra.Command {
	var source string
	var limit uint32
	var config experiment.EvaluationConfig
	command := &cobra.Command{
		Use:     "evaluate --weights FILE --data FOLDER|NAME",
		Short:   "Score a model on labelled pictures, and on gratings drawn from them",
		Example: "  percept evaluate --weights runs/first/weights.safetensors --data mnist-sample --gratings --limit 100",
		Args:    cobra.NoArgs,
		RunE: h.wired(func(ctx context.Context, _ []string) error {
			observer, err := h.observer(ctx)
			if err != nil {
				return err
			}
			data, err := h.data.OpenTest(ctx, source, observer.Classes(), int(limit))
			if err != nil {
				return err
			}
			evaluation, err := h.lab.Evaluate(ctx, observer, data, config)
			if err != nil {
				return err
			}
			return h.printer.Evaluation(evaluation)
		}),
	}
	command.Flags().StringVar(&source, "data", "", "a `folder` with one subfolder a class or with IDX files, or a data set's name")
	_ = command.MarkFlagRequired("data")
	command.Flags().BoolVar(&config.Gratings, "gratings", false, "also score the 24 grating conditions, as published and moved by one pixel")
	command.Flags().Uint32Var(&limit, "limit", 0, "score only this `number` of pictures, with the classes in proportion")
	h.weightsFlag(command)
	h.deviceFlags(command)
	return command
}
