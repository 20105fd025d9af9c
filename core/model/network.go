package model

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Traits implements ports.Network.
func (m *Model) Traits() ports.Traits {
	return ports.Traits{
		Name: m.spec.Backbone, Options: m.spec.Options, Classes: m.spec.Classes, Parameters: m.Parameters(),
		Input: m.input, AssumedMean: len(m.spec.Mean) == 0, AssumedDeviation: len(m.spec.Deviation) == 0,
		HasEdges: m.Has(ports.OutputEdges), LearnsEdges: m.Learns(ports.OutputEdges),
	}
}

// Observer implements ports.Network.
func (m *Model) Observer() ports.ClosableObserver { return NewObserver(m) }

// Features is the graph of some layers or outputs, with channels first, and of no more than they need.
func (m *Model) Features(ctx context.Context, batch int, layers []string) (graph.Program, error) {
	built, err := m.Graph(ctx, batch, false)
	if err != nil {
		return graph.Program{}, err
	}
	known := maps.Clone(built.Outputs)
	maps.Copy(known, built.Layers)
	wanted := graph.Program{Outputs: map[string]*graph.Node{}}
	for _, name := range layers {
		switch {
		case known[name] == nil:
			return wanted, fmt.Errorf("backbone %s: %w", m.spec.Backbone, suggest.Unknown("layer", name, slices.Collect(maps.Keys(known))))
		case known[name].Shape[0] != batch:
			return wanted, ports.BadInput("the layer %q has no row for each picture", name)
		}
		wanted.Outputs[name] = known[name]
	}
	wanted = graph.New().Import(wanted, nil)
	for name, node := range wanted.Outputs {
		if len(node.Shape) == 4 {
			wanted.Outputs[name] = node.Permute(0, 3, 1, 2)
		}
	}
	return wanted, nil
}

// LayerShapes implements ports.Network.
func (m *Model) LayerShapes(ctx context.Context, layers []string) ([][]int, error) {
	program, err := m.Features(ctx, 2, layers)
	if err != nil {
		return nil, err
	}
	shapes := make([][]int, len(layers))
	for i, name := range layers {
		shapes[i] = program.Outputs[name].Shape[1:]
	}
	return shapes, nil
}

// Extractor implements ports.Network.
func (m *Model) Extractor(ctx context.Context, layers []string, batch int) (ports.Extractor, error) {
	wanted, err := m.Features(ctx, batch, layers)
	if err != nil {
		return nil, err
	}
	program, err := m.Compile(ctx, wanted, bound.State{})
	if err != nil {
		return nil, err
	}
	return &extractor{Packer: NewPacker(m.input), program: program, batch: batch}, nil
}

type extractor struct {
	*Packer
	program *bound.Program
	batch   int
	stack   picture.Stack
}

func (e *extractor) Extract(ctx context.Context, pictures []picture.Picture) (map[string]ports.Array, error) {
	// Padding the last batch costs less than preparing the weights for a second program.
	e.Pack(&e.stack, slices.Concat(pictures, slices.Repeat(pictures[:1], e.batch-len(pictures))))
	if err := e.program.FeedPictures(ctx, &e.stack, nil); err != nil {
		return nil, err
	}
	return e.program.Run(ctx, nil)
}

func (e *extractor) Close() { e.program.Close() }
