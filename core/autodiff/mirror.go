// Package autodiff runs graphs through Gorgonia: its symbolic differentiation gives gradients,
// and its tape machine is the float64 oracle for the compute adapters.
//
// Gorgonia merges nodes by a 32-bit hash and keeps state between differentiations. So each job
// gets a throwaway mirror of just the nodes that it needs, each with a unique identity, and is
// done again under another salt if Gorgonia confuses two of them.
package autodiff

import (
	"errors"
	"fmt"
	"hash"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/percept-vision/percept/core/graph"
)

var errCollision = errors.New("two of Gorgonia's nodes share a hash")

// salted repeats a job under new node identities until no hashes collide.
func salted(job func(salt int) error) (err error) {
	const attempts = 64
	for salt := range attempts {
		if err = job(salt); !errors.Is(err, errCollision) {
			break
		}
	}
	return err
}

// mirror is a Gorgonia graph in which every tensor is a flat vector. Shapes stay with our nodes.
type mirror struct {
	graph *gorgonia.ExprGraph
	salt  int
	nodes map[*graph.Node]*gorgonia.Node
	count int
}

func newMirror(salt int) *mirror {
	return &mirror{graph: gorgonia.NewGraph(), salt: salt, nodes: map[*graph.Node]*gorgonia.Node{}}
}

// input adds a uniquely named leaf. Gorgonia's own constants would merge with one another.
func (m *mirror) input(shape graph.Shape) *gorgonia.Node {
	m.count++
	name := fmt.Sprintf("%d/%d", m.salt, m.count)
	return gorgonia.NewVector(m.graph, tensor.Float64, gorgonia.WithShape(shape.Size()), gorgonia.WithName(name))
}

// apply mirrors an operation whose inputs are mirrored already.
func (m *mirror) apply(op operation) error {
	definition, ok := op.node.Op.(graph.Definition)
	if !ok {
		return fmt.Errorf("%v is not an operation of the public set", op.node)
	}
	op.definition, op.salt = definition, m.salt
	inputs := make(gorgonia.Nodes, len(op.node.Inputs))
	for i, input := range op.node.Inputs {
		inputs[i] = m.nodes[input]
	}
	mirrored, err := gorgonia.ApplyOp(&op, inputs...)
	m.nodes[op.node] = mirrored
	return err
}

// operation presents one node to Gorgonia as an SDOp.
type operation struct {
	node       *graph.Node
	definition graph.Definition
	salt       int
	// backward is set for differentiation, and computed for evaluation.
	backward *backward
	computed map[*graph.Node][]float64
}

var _ gorgonia.SDOp = (*operation)(nil)

func (op *operation) Arity() int            { return len(op.node.Inputs) }
func (op *operation) ReturnsPtr() bool      { return false }
func (op *operation) CallsExtern() bool     { return false }
func (op *operation) OverwritesInput() int  { return -1 }
func (op *operation) Hashcode() uint32      { return uint32(op.node.ID) }
func (op *operation) String() string        { return op.node.String() }
func (op *operation) WriteHash(h hash.Hash) { _, _ = fmt.Fprintf(h, "%d#%d", op.salt, op.node.ID) }

func (op *operation) Type() hm.Type {
	types := make([]hm.Type, op.Arity()+1)
	for i := range types {
		types[i] = hm.TypeVariable('a')
	}
	return hm.NewFnType(types...)
}

func (op *operation) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return tensor.Shape{op.node.Shape.Size()}, nil
}
