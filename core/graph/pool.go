package graph

import (
	"math"
	"slices"
)

// MaxPool is PyTorch's max_pool2d with a square window. As there, the first of equal maxima takes
// the gradient.
func (n *Node) MaxPool(size, stride, padding int) *Node {
	if len(n.Shape) != 4 || min(size, stride, padding+1) < 1 || 2*padding > size {
		Fail("cannot pool %v with size %d, stride %d and padding %d", n.Shape, size, stride, padding)
	}
	// Pooling within rows first makes the winner the first in reading order.
	return n.poolAlong(2, size, stride, padding).poolAlong(1, size, stride, padding)
}

func (n *Node) poolAlong(axis, size, stride, padding int) *Node {
	if padding > 0 {
		border := slices.Repeat([]float64{math.Inf(-1)}, padding)
		floor := slices.Concat(border, make([]float64, n.Shape[axis]), border)
		n = n.Pad(axis, padding, padding).Add(n.graph.Constant(floor, Shape{1, 1, 1, 1}.With(axis, len(floor))...))
	}
	count := (n.Shape[axis]-size)/stride + 1
	largest := n.Slice(axis, 0, count, stride)
	for tap := 1; tap < size; tap++ {
		largest = n.Slice(axis, tap, count, stride).Map(Maximum, largest)
	}
	return largest
}
