package ports

import (
	"math"
	"slices"
)

// Row returns the values at one index of axis 0, which it shares with the array.
func (a Array) Row(index int) []float32 {
	length := len(a.Values) / a.Shape[0]
	return a.Values[index*length:][:length:length]
}

// Finite reports whether no value is infinite or NaN.
func (a Array) Finite() bool {
	return !slices.ContainsFunc(a.Values, func(value float32) bool { return !(math.Abs(float64(value)) <= math.MaxFloat32) })
}
