package hdf5

import (
	"iter"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// tiles covers a shape with tiles, and yields the start and the size of each. Those at the edges are smaller.
func tiles(shape, tile []int) iter.Seq2[[]int, []int] {
	return func(yield func(start, count []int) bool) {
		start := make([]int, len(shape))
		for more := true; more; more = advance(start, tile, shape) {
			count := make([]int, len(shape))
			for axis := range count {
				count[axis] = min(tile[axis], shape[axis]-start[axis])
			}
			if !yield(slices.Clone(start), count) {
				return
			}
		}
	}
}

// run is some bytes that lie together in both of two arrays.
type run struct{ from, to, length int }

// runs says how to copy a box of values, from the start of one row-major array to a place in another.
func runs(box, fromShape, toShape, place []int, size int) iter.Seq[run] {
	outer := max(len(box)-1, 0)
	for outer > 0 && box[outer] == fromShape[outer] && box[outer] == toShape[outer] {
		outer--
	}
	length := product(box[outer:]) * size
	return func(yield func(run) bool) {
		index, ones := make([]int, len(box)), slices.Repeat([]int{1}, outer)
		for more := true; more; more = advance(index[:outer], ones, box) {
			from, to := 0, 0
			for axis, at := range index {
				from, to = from*fromShape[axis]+at, to*toShape[axis]+place[axis]+at
			}
			if !yield(run{from * size, to * size, length}) {
				return
			}
		}
	}
}

// advance steps an index in row-major order, and reports whether it is still within its limits.
func advance(index, step, limit []int) bool {
	for axis := len(index) - 1; axis >= 0; axis-- {
		if index[axis] += step[axis]; index[axis] < limit[axis] {
			return true
		}
		index[axis] = 0
	}
	return false
}

func product(lengths []int) int { return graph.Shape(lengths).Size() }
