package graph

import (
	"errors"
	"slices"
)

// Gather reads element (i, j, ...) of its result at Offset + i×Strides[0] + j×Strides[1] + ... of
// its input. It reads no element twice. Transposes, slices and flips are all gathers.
type Gather struct {
	Offset  int
	Strides []int
}

// Scatter writes its input where the same Gather would read, and zeros elsewhere.
type Scatter Gather

// Permute reorders the axes: axis i of the result is axis order[i] of the node.
func (n *Node) Permute(order ...int) *Node { return n.Gather(n.Shape.Permuted(order...)) }

// Permuted returns the view that reorders a tensor's axes, and its shape.
func (s Shape) Permuted(order ...int) (Gather, Shape) {
	if len(order) != len(s) {
		Fail("%v is not an order of the axes of %v", order, s)
	}
	shape, strides := make(Shape, len(order)), make([]int, len(order))
	for i, axis := range order {
		axis = s.axis(axis)
		shape[i], strides[i] = s[axis], s.Strides()[axis]
	}
	return Gather{Strides: strides}, shape
}

// Slice takes count elements along an axis, from start, step apart. A negative step flips.
func (n *Node) Slice(axis, start, count, step int) *Node {
	axis = n.Shape.axis(axis)
	if last := start + (count-1)*step; min(start, last) < 0 || max(start, last) >= n.Shape[axis] {
		Fail("elements %d to %d are not all on axis %d of %v", start, last, axis, n.Shape)
	}
	op := Gather{Strides: n.Shape.Strides()}
	op.Offset = start * op.Strides[axis]
	op.Strides[axis] *= step
	return n.Gather(op, n.Shape.With(axis, count))
}

// Pad adds zeros at both ends of an axis.
func (n *Node) Pad(axis, before, after int) *Node {
	if before < 0 || after < 0 {
		Fail("padding cannot be negative")
	}
	axis = n.Shape.axis(axis)
	shape := n.Shape.With(axis, before+n.Shape[axis]+after)
	return n.graph.Apply(Scatter{Offset: before * shape.Strides()[axis], Strides: shape.Strides()}, shape, n)
}

// Gather reads the node through any strides.
func (n *Node) Gather(op Gather, shape Shape) *Node {
	if len(op.Strides) != len(shape) {
		Fail("a view of shape %v needs %d strides", shape, len(shape))
	}
	op.Strides = slices.Clone(op.Strides)
	for axis, length := range shape {
		if length == 1 {
			op.Strides[axis] = 0
		}
	}
	if op.IsReshape(n.Shape, shape) {
		return n.Reshape(shape...)
	}
	return n.graph.Apply(op, shape, n)
}

// IsReshape reports whether the view takes every element in its own order.
func (op Gather) IsReshape(tensor, view Shape) bool {
	return op.Offset == 0 && view.Size() == tensor.Size() && slices.Equal(op.Strides, view.Strides())
}

// Check implements Op.
func (op Gather) Check(in []Shape, out Shape) error {
	if err := checkArity(in, 1); err != nil {
		return err
	}
	return op.checkView(out, in[0].Size())
}

// Check implements Op.
func (op Scatter) Check(in []Shape, out Shape) error {
	if err := checkArity(in, 1); err != nil {
		return err
	}
	return Gather(op).checkView(in[0], out.Size())
}

// checkView verifies that a view picks distinct elements of a tensor of the given size.
func (op Gather) checkView(view Shape, size int) error {
	if len(op.Strides) != len(view) {
		return errors.New("needs one stride for each axis")
	}
	outside := errors.New("reaches outside the tensor")
	type axis struct{ length, stride int }
	var axes []axis
	first := op.Offset
	for i, stride := range op.Strides {
		if steps := view[i] - 1; steps > 0 {
			if stride > size/steps || stride < -size/steps {
				return outside
			}
			first += min(0, steps*stride)
			axes = append(axes, axis{view[i], max(stride, -stride)})
		}
	}
	slices.SortFunc(axes, func(a, b axis) int { return a.stride - b.stride })
	reach := 0
	for _, a := range axes {
		if a.stride <= reach {
			return errors.New("touches an element twice")
		}
		reach += (a.length - 1) * a.stride
	}
	if op.Offset < 0 || first < 0 || first >= size-reach {
		return outside
	}
	return nil
}

// Split implements Op.
func (op Gather) Split(in []Shape, out Shape, n int) *Split {
	if !op.keepsSamples(out, in[0].Size(), n) {
		return nil
	}
	return SplitAll(in, out, n)
}

// Split implements Op.
func (op Scatter) Split(in []Shape, out Shape, n int) *Split {
	if !Gather(op).keepsSamples(in[0], out.Size(), n) {
		return nil
	}
	return SplitAll(in, out, n)
}

// keepsSamples reports whether each nth of the view lies within the same nth of the tensor.
func (op Gather) keepsSamples(view Shape, size, n int) bool {
	rows := view[0] / n
	return rows*op.Strides[0]*n == size && op.checkView(view.With(0, rows), size/n) == nil
}

// Reference implements Definition.
func (op Gather) Reference(in []Array, out Array) {
	for i := range out.Data {
		out.Data[i] = in[0].Data[op.Offset+out.Shape.Offset(i, op.Strides)]
	}
}

// Reference implements Definition.
func (op Scatter) Reference(in []Array, out Array) {
	for i, value := range in[0].Data {
		out.Data[op.Offset+in[0].Shape.Offset(i, op.Strides)] = value
	}
}

// Derive implements Definition.
func (op Gather) Derive(node, grad *Node) []*Node {
	return []*Node{node.graph.Apply(Scatter(op), node.Inputs[0].Shape, grad)}
}

// Derive implements Definition.
func (op Scatter) Derive(node, grad *Node) []*Node {
	return []*Node{node.graph.Apply(Gather(op), node.Inputs[0].Shape, grad)}
}
