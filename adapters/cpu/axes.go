package cpu

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// axis is one level of a nest of loops, with the stride of each tensor along it.
type axis struct {
	length  int
	strides []int
}

// newAxes lists a shape's axes that are longer than 1, given each tensor's strides.
func newAxes(shape graph.Shape, strides ...[]int) []axis {
	var axes []axis
	for i, length := range shape {
		if length > 1 {
			a := axis{length: length}
			for _, own := range strides {
				a.strides = append(a.strides, own[i])
			}
			axes = append(axes, a)
		}
	}
	return axes
}

// merged joins neighbouring axes along which every tensor runs on without a jump.
func merged(axes []axis) []axis {
	var joined []axis
	for _, inner := range axes {
		last := len(joined) - 1
		if last >= 0 && slices.EqualFunc(joined[last].strides, inner.strides, func(a, b int) bool { return a == b*inner.length }) {
			joined[last] = axis{joined[last].length * inner.length, inner.strides}
		} else {
			joined = append(joined, inner)
		}
	}
	return joined
}

// splitLast takes off the innermost axis. With none left, it gives one of length 1.
func splitLast(axes []axis, tensors int) (outer []axis, last axis) {
	if len(axes) == 0 {
		return nil, axis{1, make([]int, tensors)}
	}
	return axes[:len(axes)-1], axes[len(axes)-1]
}

func countOf(axes []axis) int {
	count := 1
	for _, a := range axes {
		count *= a.length
	}
	return count
}

// offsetOf is a tensor's position at one index of the nest.
func offsetOf(axes []axis, index, tensor int) (offset int) {
	for i := len(axes) - 1; i >= 0; i-- {
		offset += index % axes[i].length * axes[i].strides[tensor]
		index /= axes[i].length
	}
	return offset
}
