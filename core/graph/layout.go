package graph

import (
	"errors"
	"slices"
)

// Reshape gives the same elements another shape.
type Reshape struct{}

// Reshape gives the node another shape. One length may be -1, for whatever is left.
func (n *Node) Reshape(lengths ...int) *Node {
	shape := Shape(lengths).Clone()
	if open := slices.Index(shape, -1); open >= 0 && shape.Size() < 0 {
		shape[open] = n.Shape.Size() / -shape.Size()
	}
	if _, ok := n.Op.(Reshape); ok {
		n = n.Inputs[0]
	}
	if n.Shape.Equal(shape) {
		return n
	}
	if value, ok := n.Uniformly(); ok && shape.Size() == n.Shape.Size() {
		return n.graph.Full(value, shape...)
	}
	return n.graph.Apply(Reshape{}, shape, n)
}

// Check implements Op.
func (Reshape) Check(in []Shape, out Shape) error {
	if len(in) != 1 || in[0].Size() != out.Size() {
		return errors.New("the result must have as many elements as its one input")
	}
	return nil
}

// Split implements Op.
func (Reshape) Split(in []Shape, out Shape, n int) *Split { return SplitAll(in, out, n) }

// Reference implements Definition.
func (Reshape) Reference(in []Array, out Array) { copy(out.Data, in[0].Data) }

// Derive implements Definition.
func (Reshape) Derive(node, grad *Node) []*Node {
	return []*Node{grad.Reshape(node.Inputs[0].Shape...)}
}

// Concat joins its inputs along an axis.
type Concat struct{ Axis int }

// Concat joins the node and the others along an axis.
func (n *Node) Concat(axis int, others ...*Node) *Node {
	axis = n.Shape.axis(axis)
	shape := n.Shape.Clone()
	for _, other := range others {
		shape[axis] += other.Shape[other.Shape.axis(axis)]
	}
	return n.graph.Apply(Concat{axis}, shape, append([]*Node{n}, others...)...)
}

// Check implements Op.
func (op Concat) Check(in []Shape, out Shape) error {
	if op.Axis < 0 || op.Axis >= len(out) {
		return errors.New("no such axis")
	}
	length := 0
	for _, shape := range in {
		if len(shape) != len(out) || !shape.With(op.Axis, out[op.Axis]).Equal(out) {
			return errors.New("the other axes must agree")
		}
		length += shape[op.Axis]
	}
	if length != out[op.Axis] {
		return errors.New("the lengths must add up")
	}
	return nil
}

// Split implements Op.
func (op Concat) Split(in []Shape, out Shape, n int) *Split {
	if op.Axis == 0 {
		return nil
	}
	return SplitAll(in, out, n)
}

// Places returns where each input lies in the result.
func (op Concat) Places(in []Shape, out Shape) []Scatter {
	places, start := make([]Scatter, len(in)), 0
	for i, shape := range in {
		places[i] = Scatter{Offset: start * out.Strides()[op.Axis], Strides: out.Strides()}
		start += shape[op.Axis]
	}
	return places
}

// Reference implements Definition.
func (op Concat) Reference(in []Array, out Array) {
	shapes := make([]Shape, len(in))
	for i := range in {
		shapes[i] = in[i].Shape
	}
	for i, place := range op.Places(shapes, out.Shape) {
		place.Reference(in[i:i+1], out)
	}
}

// Derive implements Definition.
func (op Concat) Derive(node, grad *Node) []*Node {
	grads := make([]*Node, len(node.Inputs))
	for i, place := range op.Places(node.InputShapes(), node.Shape) {
		grads[i] = grad.Gather(Gather(place), node.Inputs[i].Shape)
	}
	return grads
}
