// Package graph is the language in which plugins describe models: tensors, and a small set of
// operations on them. Each operation is defined once, with its shape rule, its derivative and
// plain float64 arithmetic. Speed lives in the compute adapters.
//
// Images are [N, H, W, C]: batch, rows, columns, channels. Weights keep PyTorch's layouts.
package graph

import (
	"encoding/binary"
	"fmt"
)

// Op is what a node does to its inputs.
type Op interface {
	// Check reports whether inputs of these shapes can give a result of shape out.
	Check(in []Shape, out Shape) error
	// Split tells how the operation divides over n samples that lie along axis 0.
	// It returns nil if it does not.
	Split(in []Shape, out Shape, n int) *Split
}

// Definition is an operation of the public set, which every compute adapter runs.
type Definition interface {
	Op
	// Derive returns the gradient of each input of a node that PassesGradient.
	Derive(node, grad *Node) []*Node
	// Reference fills out, which starts at zero.
	Reference(in []Array, out Array)
}

// Split says that an operation can run on each sample alone.
type Split struct {
	// Sliced marks the inputs that are cut along axis 0. Every sample reads the others whole.
	Sliced []bool
	// Summed means that the samples' results add up. Otherwise they are stacked along axis 0.
	Summed bool
}

// Node is one tensor of a graph. It never changes once made.
type Node struct {
	// ID is unique in the graph and greater than that of every input.
	ID     int
	Op     Op
	Inputs []*Node
	Shape  Shape
	graph  *Graph
}

// Graph returns the graph that holds the node.
func (n *Node) Graph() *Graph { return n.graph }

// InputShapes lists the shapes of the node's inputs.
func (n *Node) InputShapes() []Shape { return shapesOf(n.Inputs) }

func (n *Node) String() string { return fmt.Sprintf("%T%v #%d", n.Op, n.Shape, n.ID) }

// Graph makes nodes. The same operation on the same inputs gives the same node.
//
// A mistake such as unequal shapes panics, so that models read as formulas. Try turns the
// panic into an error.
type Graph struct {
	nodes     map[string]*Node
	named     map[string]*Node
	nextNoise uint32
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{nodes: map[string]*Node{}, named: map[string]*Node{}}
}

// Apply returns the node that applies op to the inputs and has the given shape.
func (g *Graph) Apply(op Op, shape Shape, inputs ...*Node) *Node {
	var ids []byte
	for _, input := range inputs {
		if input == nil || input.graph != g {
			Fail("%T: an input is missing or belongs to another graph", op)
		}
		ids = binary.AppendUvarint(ids, uint64(input.ID))
	}
	key := fmt.Sprintf("%T%v%v%s", op, op, []int(shape), ids)
	if node, ok := g.nodes[key]; ok {
		return node
	}
	err := shape.Check()
	if err == nil {
		err = op.Check(shapesOf(inputs), shape)
	}
	if err != nil {
		Fail("%T from %v to %v: %w", op, shapesOf(inputs), shape, err)
	}
	node := &Node{ID: len(g.nodes), Op: op, Inputs: append([]*Node(nil), inputs...), Shape: shape.Clone(), graph: g}
	g.claimName(node)
	if random, ok := op.(Random); ok {
		// A copied site must not be given out again.
		g.nextNoise = max(g.nextNoise, random.Site)
	}
	g.nodes[key] = node
	return node
}

// claimName keeps one name from standing for two tensors.
func (g *Graph) claimName(node *Node) {
	var name string
	switch op := node.Op.(type) {
	case Input:
		name = fmt.Sprintf("input %q", op.Name)
	case Variable:
		name = fmt.Sprintf("variable %q", op.Name)
	default:
		return
	}
	if earlier, ok := g.named[name]; ok {
		Fail("%s is declared in two ways: %+v %v and %+v %v", name, earlier.Op, earlier.Shape, node.Op, node.Shape)
	}
	g.named[name] = node
}

type mistake struct{ error }

// Fail stops the building of a graph. The enclosing Try returns the message.
func Fail(format string, args ...any) {
	panic(mistake{fmt.Errorf(format, args...)})
}

// Try runs build and returns the first mistake that it makes with a graph.
func Try(build func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case mistake:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	build()
	return nil
}

func shapesOf(nodes []*Node) []Shape {
	shapes := make([]Shape, len(nodes))
	for i, node := range nodes {
		shapes[i] = node.Shape
	}
	return shapes
}

func checkArity(in []Shape, want int) error {
	if len(in) != want {
		return fmt.Errorf("takes %d inputs, not %d", want, len(in))
	}
	return nil
}

// PassesGradient reports whether a gradient flows from the node back to its inputs.
func (n *Node) PassesGradient() bool {
	switch op := n.Op.(type) {
	case Map:
		return funcs[op.Func].derive != nil
	case Random:
		return false
	}
	return len(n.Inputs) > 0
}
