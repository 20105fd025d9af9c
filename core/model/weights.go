package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// FromWeights makes the model that the weights describe.
func FromWeights(ctx context.Context, compute ports.Compute, plugins ports.Plugins, weights ports.Weights) (*Model, error) {
	m, err := New(ctx, compute, plugins, Spec{
		Backbone: weights.Backbone, Options: weights.Options, Classes: weights.Classes,
		Mean: weights.Input.Mean, Deviation: weights.Input.Deviation,
	})
	if err != nil {
		return nil, err
	}
	if m.input.Size != weights.Input.Size || m.input.Channels != weights.Input.Channels {
		err = ports.BadInput("the weights are for input of size %d with %d channels, but backbone %s takes size %d with %d",
			weights.Input.Size, weights.Input.Channels, weights.Backbone, m.input.Size, m.input.Channels)
	} else {
		err = m.Load(weights.Tensors)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Initialise gives every variable its first values.
func (m *Model) Initialise(seed uint64) error {
	for name, node := range m.declared {
		values := make([]float32, node.Shape.Size())
		node.Op.(graph.Variable).Draw(values, seed)
		if err := m.compute.Upload(m.variables[name], values); err != nil {
			return err
		}
	}
	return nil
}

// Load sets every variable. If the names or shapes are not the model's, it changes nothing.
func (m *Model) Load(tensors map[string]ports.Array) error {
	if faults := m.mismatches(tensors); len(faults) > 0 {
		const shown = 8
		if rest := len(faults) - shown; rest > 0 {
			faults = append(faults[:shown], fmt.Sprintf("and %d more", rest))
		}
		return ports.BadInput("the weights do not fit backbone %s: %s", m.spec.Backbone, strings.Join(faults, "; "))
	}
	for name, tensor := range m.variables {
		if err := m.compute.Upload(tensor, tensors[name].Values); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) mismatches(tensors map[string]ports.Array) []string {
	var faults []string
	for name, node := range m.declared {
		if array, ok := tensors[name]; !ok {
			faults = append(faults, fmt.Sprintf("%q is missing", name))
		} else if !node.Shape.Equal(array.Shape) {
			faults = append(faults, fmt.Sprintf("%q is %v, not %v", name, array.Shape, node.Shape))
		}
	}
	for name := range tensors {
		if m.declared[name] == nil {
			faults = append(faults, fmt.Sprintf("%q is not one of its tensors", name))
		}
	}
	slices.Sort(faults)
	return faults
}

// Weights copies the model from the device.
func (m *Model) Weights() (ports.Weights, error) {
	tensors := make(map[string]ports.Array, len(m.declared))
	for name, node := range m.declared {
		tensors[name] = ports.Array{Shape: node.Shape.Clone(), Values: make([]float32, node.Shape.Size())}
		if err := m.compute.Download(m.variables[name], tensors[name].Values); err != nil {
			return ports.Weights{}, err
		}
	}
	return ports.Weights{Backbone: m.spec.Backbone, Options: m.spec.Options, Input: m.input, Classes: m.spec.Classes, Tensors: tensors}, nil
}
