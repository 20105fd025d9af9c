package model

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/suggest"
)

// Compile binds a program to the model. Variables that the model lacks are kept in state.
func (m *Model) Compile(ctx context.Context, program graph.Program, state bound.State) (*bound.Program, error) {
	p, err := m.Variables.Compile(ctx, program, state)
	if err == nil {
		p.Input = m.input
	}
	return p, err
}

// Inference compiles what the named outputs or layers need, and no more.
func (m *Model) Inference(ctx context.Context, batch int, names ...string) (*bound.Program, error) {
	built, err := m.Graph(ctx, batch, false)
	if err != nil {
		return nil, err
	}
	known := map[string]*graph.Node{}
	maps.Copy(known, built.Layers)
	maps.Copy(known, built.Outputs)
	wanted := graph.Program{Outputs: map[string]*graph.Node{}}
	for _, name := range names {
		if wanted.Outputs[name] = known[name]; known[name] == nil {
			return nil, fmt.Errorf("backbone %s: %w", m.spec.Backbone, suggest.Unknown("output or layer", name, slices.Sorted(maps.Keys(known))))
		}
	}
	return m.Compile(ctx, wanted, bound.State{})
}
