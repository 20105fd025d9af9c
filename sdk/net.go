package sdk

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Net is a model under construction. Images in it are [N, H, W, C].
type Net struct {
	*graph.Graph
	Batch, Classes int
	Training       bool
	// Init says how convolutions and linear layers start, given the number of values that each
	// output reads. It is PyTorch's rule unless it is replaced.
	Init  func(fanIn int) (weight, bias graph.Init)
	model ports.Model
}

// NewNet starts a network in a new graph. A backbone is given one, and other plugins make their own.
func NewNet(batch int, training bool) *Net {
	return &Net{
		Graph: graph.New(), Batch: batch, Training: training, Init: PyTorchInit,
		model: ports.Model{
			Program: graph.Program{Outputs: map[string]*Node{}, Updates: map[string]*Node{}},
			Layers:  map[string]*Node{},
			Unused:  map[string]ports.Array{},
		},
	}
}

// Image declares the model's input, and how a picture becomes one.
func (n *Net) Image(preparation Preparation) *Node {
	n.model.Input = preparation
	return n.Input(ports.InputImage, n.Batch, preparation.Size, preparation.Size, preparation.Channels)
}

// Output adds an output beside the logits, such as ports.OutputEdges.
func (n *Net) Output(name string, x *Node) { n.record(n.model.Outputs, "output", name, x) }

// Layer names an inner tensor so that users can ask for it, and returns it.
func (n *Net) Layer(name string, x *Node) *Node {
	n.record(n.model.Layers, "layer", name, x)
	return x
}

// Update gives the buffer of that name the value that it takes after each run.
func (n *Net) Update(name string, x *Node) { n.record(n.model.Updates, "update", name, x) }

// Unused names tensors that checkpoints may hold and the model does not read. Loading skips them.
func (n *Net) Unused(names ...string) {
	for _, name := range names {
		n.model.Unused[name] = ports.Array{}
	}
}

// Companion is an unused tensor without which PyTorch would refuse the weights. Saving writes it.
func (n *Net) Companion(name string, array ports.Array) { n.model.Unused[name] = array }

func (n *Net) record(named map[string]*Node, what, name string, x *Node) {
	if x == nil || x.Graph() != n.Graph {
		graph.Fail("%s %q is missing or belongs to another graph", what, name)
	}
	if named[name] != nil {
		graph.Fail("%s %q is given twice", what, name)
	}
	named[name] = x
}
