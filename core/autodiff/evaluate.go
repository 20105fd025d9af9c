package autodiff

import (
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/percept-vision/percept/core/graph"
)

// Evaluate runs a program's reference arithmetic on Gorgonia's tape machine, in float64.
// It is slow, and is meant for checking adapters.
func Evaluate(p graph.Program, inputs, variables map[string][]float64) (outputs, updates map[string][]float64, err error) {
	computed := map[*graph.Node][]float64{}
	nodes := p.Nodes()
	for _, node := range nodes {
		switch op := node.Op.(type) {
		case graph.Input:
			computed[node] = inputs[op.Name]
		case graph.Variable:
			computed[node] = variables[op.Name]
		case graph.Constant:
			computed[node] = slices.Repeat(op.Values, node.Shape.Size()/len(op.Values))
		default:
			continue
		}
		if len(computed[node]) != node.Shape.Size() {
			return nil, nil, fmt.Errorf("%+v needs %d values, not %d", node.Op, node.Shape.Size(), len(computed[node]))
		}
	}
	if err := salted(func(salt int) error { return run(nodes, computed, salt) }); err != nil {
		return nil, nil, err
	}
	collect := func(named map[string]*graph.Node) map[string][]float64 {
		values := make(map[string][]float64, len(named))
		for name, node := range named {
			values[name] = slices.Clone(computed[node])
		}
		return values
	}
	return collect(p.Outputs), collect(p.Updates), nil
}

func run(nodes []*graph.Node, computed map[*graph.Node][]float64, salt int) error {
	m := newMirror(salt)
	hashes := map[uint32]bool{}
	for _, node := range nodes {
		var err error
		if len(node.Inputs) == 0 {
			m.nodes[node] = m.input(node.Shape)
			err = gorgonia.Let(m.nodes[node], vector(computed[node]))
		} else {
			err = m.apply(operation{node: node, computed: computed})
		}
		if err != nil {
			return err
		}
		hashes[m.nodes[node].Hashcode()] = true
	}
	// The tape's compiler takes nodes of one hash for one value.
	if len(hashes) < len(nodes) {
		return errCollision
	}
	machine := gorgonia.NewTapeMachine(m.graph)
	defer machine.Close()
	return machine.RunAll()
}

func vector(values []float64) *tensor.Dense {
	return tensor.New(tensor.WithShape(len(values)), tensor.WithBacking(values))
}

func (op *operation) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	in := make([]graph.Array, len(values))
	for i, value := range values {
		in[i] = graph.Array{Shape: op.node.Inputs[i].Shape, Data: value.(*tensor.Dense).Float64s()}
	}
	out := graph.Array{Shape: op.node.Shape, Data: make([]float64, op.node.Shape.Size())}
	op.definition.Reference(in, out)
	op.computed[op.node] = out.Data
	return vector(out.Data), nil
}
