package sdk

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// LossPlugin is a plugin that describes a training objective.
type LossPlugin interface {
	Plugin
	ports.Loss
}

// Loss makes a plugin from a function that returns the loss of each sample, with the batch along
// axis 0. The plugin's output is their mean.
func Loss[O any](info Info, defaults O, build func(batch *Batch, options O) *Node) LossPlugin {
	return loss[O]{newBase(ports.KindLoss, info, defaults), build}
}

type loss[O any] struct {
	base[O]
	build func(*Batch, O) *Node
}

func (l loss[O]) Build(_ context.Context, request ports.LossRequest) (program graph.Program, err error) {
	err = l.with(request.Options, func(options O) {
		mean := l.build(&Batch{graph.New(), request.Outputs}, options).MeanAll()
		program.Outputs = map[string]*Node{ports.OutputLoss: mean}
	})
	return program, err
}

// Batch gives a loss the backbone's outputs and their targets.
type Batch struct {
	*graph.Graph
	shapes map[string]graph.Shape
}

// Output returns one of the backbone's outputs. It is bad input if there is none of that name.
func (b *Batch) Output(name string) *Node {
	shape, ok := b.shapes[name]
	if !ok {
		graph.Fail("%w", ports.BadInput("the backbone has no output %q: remove this loss or choose another backbone", name))
	}
	return b.Input(name, shape...)
}

// Classes returns the logits, [N, Classes], and each sample's class number, [N, 1].
func (b *Batch) Classes() (logits, target *Node) {
	logits = b.Output(ports.OutputLogits)
	return logits, b.Input(ports.TargetClass, logits.Shape[0], 1)
}

// Edges returns the edge probabilities and the teacher's labels, both [N, H, W, 1] and in [0, 1].
func (b *Batch) Edges() (predicted, target *Node) {
	predicted = b.Output(ports.OutputEdges)
	return predicted, b.Input(ports.TargetEdges, predicted.Shape...)
}
