package ports

import (
	"math"
	"unsafe"
)

// Array is a tensor in the host's memory.
type Array struct {
	Shape  []int
	Values []float32
}

// Bytes is the values' memory, in the machine's byte order.
func (a Array) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(a.Values))), 4*len(a.Values))
}

// Row returns the values at one index of axis 0, which it shares with the array.
func (a Array) Row(index int) []float32 {
	length := len(a.Values) / a.Shape[0]
	return a.Values[index*length:][:length:length]
}

// Finite reports whether no value is infinite or NaN.
func (a Array) Finite() bool {
	const exponent = 0xff << 23
	for _, value := range a.Values {
		if math.Float32bits(value)&exponent == exponent {
			return false
		}
	}
	return true
}
