package compile

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// Axis is one level of a nest of loops, with the stride of each tensor along it.
type Axis struct {
	Length  int
	Strides []int
}

// Nest lists loops from the outermost in.
type Nest []Axis

// NewNest takes a shape's axes that are longer than 1, given each tensor's strides.
func NewNest(shape graph.Shape, strides ...[]int) Nest {
	var nest Nest
	for i, length := range shape {
		if length > 1 {
			a := Axis{Length: length}
			for _, own := range strides {
				a.Strides = append(a.Strides, own[i])
			}
			nest = append(nest, a)
		}
	}
	return nest
}

// Merged joins neighbouring axes along which every tensor runs on without a jump.
func (n Nest) Merged() Nest {
	var joined Nest
	for _, inner := range n {
		last := len(joined) - 1
		if last >= 0 && slices.EqualFunc(joined[last].Strides, inner.Strides, func(a, b int) bool { return a == b*inner.Length }) {
			joined[last] = Axis{joined[last].Length * inner.Length, inner.Strides}
		} else {
			joined = append(joined, inner)
		}
	}
	return joined
}

// SplitLast takes off the innermost axis. With none left, it gives one of length 1.
func (n Nest) SplitLast(tensors int) (outer Nest, last Axis) {
	if len(n) == 0 {
		return nil, Axis{1, make([]int, tensors)}
	}
	return n[:len(n)-1], n[len(n)-1]
}

// Count is the number of times that the innermost body runs.
func (n Nest) Count() int {
	count := 1
	for _, a := range n {
		count *= a.Length
	}
	return count
}

// Offset is a tensor's position at one index of the nest.
func (n Nest) Offset(index, tensor int) (offset int) {
	for i := len(n) - 1; i >= 0; i-- {
		offset += index % n[i].Length * n[i].Strides[tensor]
		index /= n[i].Length
	}
	return offset
}

// CopyNest walks a strided copy in the order of its destination, which is tensor 0.
func CopyNest(shape graph.Shape, toStrides, fromStrides []int) Nest {
	nest := NewNest(shape, toStrides, fromStrides)
	distance := func(a Axis) int { return max(a.Strides[0], -a.Strides[0]) }
	slices.SortStableFunc(nest, func(a, b Axis) int { return distance(b) - distance(a) })
	return nest.Merged()
}

// Operands lists the step's inputs, then its outputs.
func (s *Step) Operands() []Operand { return slices.Concat(s.In, s.Out) }

// InputShapes lists the shapes of the step's inputs.
func (s *Step) InputShapes() []graph.Shape {
	shapes := make([]graph.Shape, len(s.In))
	for i, in := range s.In {
		shapes[i] = in.Shape
	}
	return shapes
}

// Grid sees a loop as a nest of matrices, over all its Operands. Along the columns an operand's
// stride is 0 or 1.
func (s *Step) Grid() (outer Nest, rows, columns Axis) {
	var strides [][]int
	for _, operand := range s.Operands() {
		strides = append(strides, operand.Shape.Strides())
	}
	outer, columns = NewNest(s.Loop.Shape, strides...).Merged().SplitLast(len(strides))
	outer, rows = outer.SplitLast(len(strides))
	return outer, rows, columns
}
