package crossval

import (
	"math"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// Rows copies some rows of a matrix.
func Rows(matrix ports.Array, rows []int) ports.Array {
	picked := ports.Array{Shape: []int{len(rows), matrix.Shape[1]}, Values: make([]float32, 0, len(rows)*matrix.Shape[1])}
	for _, row := range rows {
		picked.Values = append(picked.Values, matrix.Row(row)...)
	}
	return picked
}

func columnsOf(matrix ports.Array, columns []int) ports.Array {
	picked := ports.Array{Shape: []int{matrix.Shape[0], len(columns)}}
	for row := range matrix.Shape[0] {
		picked.Values = append(picked.Values, lists.Pick(matrix.Row(row), columns)...)
	}
	return picked
}

// Moments gives each column's mean and sample standard deviation. A constant's is exactly 0.
func Moments(matrix ports.Array) (mean, deviation []float32) {
	first, n := matrix.Row(0), float64(matrix.Shape[0])
	totals, squares := make([]float64, len(first)), make([]float64, len(first))
	for row := range matrix.Shape[0] {
		for u, value := range matrix.Row(row) {
			offset := float64(value) - float64(first[u])
			totals[u], squares[u] = totals[u]+offset, squares[u]+offset*offset
		}
	}
	for u, total := range totals {
		mean = append(mean, float32(float64(first[u])+total/n))
		deviation = append(deviation, float32(math.Sqrt(max(0, squares[u]-total*total/n)/max(1, n-1))))
	}
	return mean, deviation
}
