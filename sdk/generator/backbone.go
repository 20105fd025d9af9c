package generator

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// backbonePrefix keeps a backbone's variables apart from a generator's own.
const backbonePrefix = "backbone/"

// Backbone is the network whose features the job has, for one batch size.
type Backbone struct{ ports.Model }

// OpenBackbone asks the host for the graph.
func OpenBackbone(ctx context.Context, job *sdk.GeneratorJob, batch int) (Backbone, error) {
	model, err := job.Host.Backbone(ctx, batch)
	return Backbone{model}, err
}

// See adds the backbone to the graph of some pictures of any size, which are levels from 0 to 255.
// It returns the features of each of the job's layers, by name. No training changes the backbone.
func (b Backbone) See(levels *sdk.Node) map[string]*sdk.Node {
	g, input := levels.Graph(), b.Input
	image := picture.Smoothly(levels, input.Size, input.Channels).Scale(1.0 / 255).
		Sub(g.Constant(input.Mean, input.Channels)).Div(g.Constant(input.Deviation, input.Channels))
	return b.Rewrite(g, func(g *graph.Graph, old *sdk.Node, _ []*sdk.Node) *sdk.Node {
		switch op := old.Op.(type) {
		case graph.Variable:
			return g.Buffer(backbonePrefix+op.Name, graph.Init{}, old.Shape...)
		case graph.Input:
			if op.Name == ports.InputImage {
				return image
			}
		}
		return nil
	}).Outputs
}

// Load adds the backbone's weights to the variables.
func (b Backbone) Load(ctx context.Context, job *sdk.GeneratorJob, variables *Variables) error {
	for name, node := range b.Variables() {
		err := variables.Declare(map[string]*sdk.Node{backbonePrefix + name: node})
		if err == nil {
			err = fetch(ctx, job, true, name, variables.Tensor(backbonePrefix+name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
