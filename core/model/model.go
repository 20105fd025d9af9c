// Package model gives a backbone its variables on a device, and runs it.
package model

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Spec says which model to make.
type Spec struct {
	Backbone string
	Options  ports.Options
	Classes  []string
	// Mean and Deviation replace the backbone's own, if given. One value serves every channel.
	Mean, Deviation []float64
}

// Model is a backbone with its parameters and buffers. It is not safe for concurrent use.
type Model struct {
	*bound.Variables
	backbone ports.Backbone
	spec     Spec
	input    picture.Preparation
	// learns has every output, and tells whether a trainable parameter affects it.
	learns map[string]bool
	layers []Layer
	unused map[string]ports.Array
}

// New makes a model whose variables are all zero, for Initialise or Load to fill.
func New(ctx context.Context, compute ports.Compute, plugins ports.Plugins, spec Spec) (*Model, error) {
	m, err := resolve(ctx, compute, plugins, spec)
	if err != nil {
		return nil, err
	}
	if err := m.declare(ctx); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// resolve makes a model that has its backbone and options, and no variables yet.
func resolve(ctx context.Context, compute ports.Compute, plugins ports.Plugins, spec Spec) (_ *Model, err error) {
	if spec.Options, err = plugins.Resolve(ctx, ports.KindBackbone, spec.Backbone, spec.Options); err != nil {
		return nil, err
	}
	m := &Model{Variables: bound.NewVariables(compute), spec: spec, unused: map[string]ports.Array{}}
	m.backbone, err = plugins.Backbone(ctx, spec.Backbone)
	return m, err
}

func (m *Model) declare(ctx context.Context) error {
	declared := map[string]*graph.Node{}
	// Either mode may have variables that the other lacks. Batch statistics need two samples.
	for _, training := range []bool{true, false} {
		built, err := m.Graph(ctx, 2, training)
		if err != nil {
			return err
		}
		maps.Copy(declared, built.Variables())
		maps.Copy(m.unused, built.Unused)
		m.input, m.layers, m.learns = built.Input, layersOf(built), map[string]bool{}
		for name, output := range built.Outputs {
			m.learns[name] = slices.ContainsFunc(graph.Ancestry(output), trainable)
		}
	}
	m.input.Mean = perChannel(m.spec.Mean, m.input.Mean)
	m.input.Deviation = perChannel(m.spec.Deviation, m.input.Deviation)
	if err := m.input.Check(); err != nil {
		return ports.BadInput("backbone %s: %w", m.spec.Backbone, err)
	}
	return m.Declare(declared)
}

func perChannel(given, own []float64) []float64 {
	switch len(given) {
	case 0:
		return own
	case 1:
		return slices.Repeat(given, len(own))
	}
	return given
}

// Graph asks the backbone for its graph. The result is shared: import it before adding to it.
func (m *Model) Graph(ctx context.Context, batch int, training bool) (ports.Model, error) {
	classes := len(m.spec.Classes)
	built, err := m.backbone.Build(ctx, ports.BackboneRequest{Options: m.spec.Options, Batch: batch, Classes: classes, Training: training})
	if err != nil {
		return ports.Model{}, err
	}
	if logits := built.Outputs[ports.OutputLogits]; logits == nil || !logits.Shape.Equal(graph.Shape{batch, classes}) {
		return ports.Model{}, fmt.Errorf("backbone %s has no output %q of shape [%d %d]", m.spec.Backbone, ports.OutputLogits, batch, classes)
	}
	return built, nil
}

// Spec returns what the model was made from, with every option filled in.
func (m *Model) Spec() Spec { return m.spec }

// Rename gives the classes as many other names.
func (m *Model) Rename(classes []string) { m.spec.Classes = classes }

// Input is how pictures are prepared for the model.
func (m *Model) Input() picture.Preparation { return m.input }

// Has reports whether the backbone has an output of this name.
func (m *Model) Has(output string) bool {
	_, has := m.learns[output]
	return has
}

// Learns reports whether any trainable parameter affects an output.
func (m *Model) Learns(output string) bool { return m.learns[output] }

func trainable(node *graph.Node) bool {
	variable, ok := node.Op.(graph.Variable)
	return ok && variable.Trainable
}

// Parameters counts the numbers that training can change.
func (m *Model) Parameters() int {
	count := 0
	for _, name := range m.Names() {
		if node := m.Declared(name); trainable(node) {
			count += node.Shape.Size()
		}
	}
	return count
}
