package graph

import (
	"errors"
	"fmt"
	"slices"
)

// Limits on one tensor.
const (
	MaxRank = 8
	MaxSize = 1 << 34
)

// ErrTooLarge is the mistake of a tensor beyond MaxSize.
var ErrTooLarge = fmt.Errorf("a tensor has at most %d elements", int64(MaxSize))

// Shape holds the length of each axis. Elements are stored with the last axis fastest.
// A single number has shape [1].
type Shape []int

// Array is a tensor's value in the reference arithmetic.
type Array struct {
	Shape Shape
	Data  []float64
}

// Check reports a shape that is empty or beyond the limits.
func (s Shape) Check() error {
	if len(s) == 0 || len(s) > MaxRank {
		return fmt.Errorf("a tensor has 1 to %d axes", MaxRank)
	}
	size := int64(1)
	for _, length := range s {
		if length < 1 {
			return errors.New("an axis is empty")
		}
		if int64(length) > MaxSize/size {
			return ErrTooLarge
		}
		size *= int64(length)
	}
	return nil
}

// Size is the number of elements.
func (s Shape) Size() int {
	size := 1
	for _, length := range s {
		size *= length
	}
	return size
}

// Equal reports whether both shapes have the same axes.
func (s Shape) Equal(other Shape) bool { return slices.Equal(s, other) }

// Clone returns a copy.
func (s Shape) Clone() Shape { return slices.Clone(s) }

// With returns a copy in which one axis has another length.
func (s Shape) With(axis, length int) Shape {
	changed := s.Clone()
	changed[s.axis(axis)] = length
	return changed
}

// Collapsed returns a copy in which the given axes have length 1.
func (s Shape) Collapsed(axes ...int) Shape {
	changed := s.Clone()
	for _, axis := range axes {
		changed[s.axis(axis)] = 1
	}
	return changed
}

// Strides gives the distance between neighbours along each axis. It is 0 along an axis of
// length 1, so that the same strides read the tensor when it is broadcast.
func (s Shape) Strides() []int {
	strides, step := make([]int, len(s)), 1
	for axis, length := range slices.Backward(s) {
		if length > 1 {
			strides[axis] = step
		}
		step *= length
	}
	return strides
}

// BroadcastsTo reports whether repeating axes of length 1 gives the larger shape.
func (s Shape) BroadcastsTo(larger Shape) bool {
	return slices.EqualFunc(s, larger, func(a, b int) bool { return a == b || a == 1 })
}

// Offset is the position that element number index of this shape has under other strides.
func (s Shape) Offset(index int, strides []int) int {
	offset := 0
	for axis := len(s) - 1; axis >= 0; axis-- {
		offset += index % s[axis] * strides[axis]
		index /= s[axis]
	}
	return offset
}

// axis resolves a negative axis, which counts from the end.
func (s Shape) axis(axis int) int {
	if axis < -len(s) || axis >= len(s) {
		Fail("shape %v has no axis %d", s, axis)
	}
	return (axis + len(s)) % len(s)
}

// SplitAll is the Split of an operation that works on each index of axis 0 alone, in every input.
func SplitAll(in []Shape, out Shape, n int) *Split {
	for _, shape := range in {
		if shape[0]%n != 0 {
			return nil
		}
	}
	if out[0]%n != 0 {
		return nil
	}
	return &Split{Sliced: slices.Repeat([]bool{true}, len(in))}
}

// SplitBroadcast is the Split of an operation whose tensors either share axis 0 or have length 1
// there: such an input is repeated, and such a result is a sum.
func SplitBroadcast(in []Shape, out Shape, n int) *Split {
	split, length := &Split{Sliced: make([]bool, len(in)), Summed: out[0] == 1}, out[0]
	for i, shape := range in {
		split.Sliced[i] = shape[0] > 1
		length = max(length, shape[0])
	}
	if length%n != 0 {
		return nil
	}
	return split
}
