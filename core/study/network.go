package study

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/ports"
)

// IsGiven holds if the config has weights or an observer.
func (n Network) IsGiven() bool { return n.Weights != "" || n.Observer.IsGiven() }

// Check reports keys that disagree.
func (n Network) Check() error {
	if err := n.Observer.Check(n.Weights, n.Backbone, n.Mean, n.Deviation); err != nil {
		return fmt.Errorf("network: %w", err)
	}
	return nil
}

// Spec is what the config says of the model, beside its weights.
func (n Network) Spec() model.Spec {
	return model.Spec{Backbone: n.Backbone.Name, Options: n.Backbone.Options, Mean: n.Mean, Deviation: n.Deviation}
}

// Untrained makes the model that RandomWeights stands for.
func (n Network) Untrained(ctx context.Context, compute ports.Compute, plugins ports.Plugins, seed uint64) (*model.Model, error) {
	if n.Backbone.Name == "" {
		return nil, ports.BadInput("random weights need backbone.name")
	}
	spec := n.Spec()
	spec.Classes = []string{"0", "1"}
	m, err := model.New(ctx, compute, plugins, spec)
	if err != nil {
		return nil, err
	}
	if err := m.Initialise(seed); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}
