package tiling

import (
	"slices"
	"unsafe"
)

// Reversed is a shape, or an index, with its axes in the opposite order.
func Reversed(shape []int) []int {
	shape = slices.Clone(shape)
	slices.Reverse(shape)
	return shape
}

// ColumnMajorPosition is where a value lies in a column-major array, given where it lies in a row-major one.
func ColumnMajorPosition(rowMajor int, shape []int) int {
	position := 0
	for _, length := range slices.Backward(shape) {
		position = position*length + rowMajor%length
		rowMajor /= length
	}
	return position
}

// ToRowMajor copies a column-major array of some shape, with values of size bytes, to a row-major one.
func ToRowMajor(into, from []byte, shape []int, size int) {
	switch size {
	case 8:
		toRowMajor(View[uint64](into), View[uint64](from), shape)
	case 4:
		toRowMajor(View[uint32](into), View[uint32](from), shape)
	case 2:
		toRowMajor(View[uint16](into), View[uint16](from), shape)
	default:
		toRowMajor(into, from, shape)
	}
}

// toRowMajor fills the rows in the order in which they start in from, and a strip of them at a time,
// so that each finds its values in the cache lines that the one before it fetched.
func toRowMajor[T any](into, from []T, shape []int) {
	const strip = 256
	outer, length := shape[:len(shape)-1], shape[len(shape)-1]
	rows, neighbours := product(outer), product(outer[:min(1, len(outer))])
	turned, apart := Reversed(outer), rows/max(neighbours, 1)*length
	for left := 0; left < length; left += strip {
		for first := 0; first < rows; first += neighbours {
			start := ColumnMajorPosition(first, turned)*length + left
			for row := range neighbours {
				gather(into[start+row*apart:][:min(strip, length-left)], from[left*rows+first+row:], rows)
			}
		}
	}
}

// gather is not inlined, since its loop would then lose its registers.
//
//go:noinline
func gather[T any](into, from []T, stride int) {
	position := 0
	for i := range into {
		into[i] = from[position]
		position += stride
	}
}

// View is the same memory, as numbers of another type.
func View[T, From any](values []From) []T {
	var to T
	var from From
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(from))/int(unsafe.Sizeof(to)))
}
