package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/model"
)

func (h *host) weightsFlag(command *cobra.Command) {
	command.Flags().StringVar(&h.weights, "weights", "", "weights `file` that a run saved")
	_ = command.MarkFlagRequired("weights")
}

// observer loads the model of --weights. It lasts as long as the device.
func (h *host) observer(ctx context.Context) (*model.Observer, error) {
	weights, err := weightsfile.Read(h.weights)
	if err != nil {
		return nil, err
	}
	m, err := model.FromWeights(ctx, h.lab.Compute, h.lab.Plugins, weights)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", h.weights, err)
	}
	return model.NewObserver(m), nil
}
