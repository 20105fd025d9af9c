package ports

import "math"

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
