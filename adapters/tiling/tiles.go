// Package tiling cuts row-major arrays of bytes into boxes, puts boxes in their places, and reverses the order of axes.
package tiling

import (
	"io"
	"iter"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// Box is a part of an array.
type Box struct{ Start, Count []int }

// Tiles covers a shape, in row-major order. The tiles at its edges are smaller.
func Tiles(shape, tile []int) iter.Seq[Box] {
	return func(yield func(Box) bool) {
		start := make([]int, len(shape))
		for more := true; more; more = advance(start, tile, shape) {
			count := make([]int, len(shape))
			for axis := range count {
				count[axis] = min(tile[axis], shape[axis]-start[axis])
			}
			if !yield(Box{slices.Clone(start), count}) {
				return
			}
		}
	}
}

// Run is some bytes that lie together in both of two arrays.
type Run struct{ From, To, Length int }

// Runs says how to copy values of size bytes from the start of one array to the box's place in another.
func (b Box) Runs(fromShape, toShape []int, size int) iter.Seq[Run] {
	outer := max(len(b.Count)-1, 0)
	for outer > 0 && b.Count[outer] == fromShape[outer] && b.Count[outer] == toShape[outer] {
		outer--
	}
	length := product(b.Count[outer:]) * size
	return func(yield func(Run) bool) {
		index, ones := make([]int, len(b.Count)), slices.Repeat([]int{1}, outer)
		for more := true; more; more = advance(index[:outer], ones, b.Count) {
			from, to := 0, 0
			for axis, at := range index {
				from, to = from*fromShape[axis]+at, to*toShape[axis]+b.Start[axis]+at
			}
			if !yield(Run{from * size, to * size, length}) {
				return
			}
		}
	}
}

// Write puts the box's values in their places in an array of some shape.
func (b Box) Write(to io.WriterAt, shape []int, values []byte, size int) error {
	for run := range b.Runs(b.Count, shape, size) {
		if _, err := to.WriteAt(values[run.From:][:run.Length], int64(run.To)); err != nil {
			return err
		}
	}
	return nil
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
