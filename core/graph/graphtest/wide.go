package graphtest

import "github.com/percept-vision/percept/core/graph"

// WideLayers has weights so large that a compiler takes the whole batch through them at once.
// It is too slow for many seeds, and so is not among the Families.
var WideLayers = Family{"wide layers", func(e *Example) *graph.Node {
	const batch, rows, stack, width = 3, 7, 2, 520
	x := e.input(batch, stack, rows, width)
	x = x.Sub(x.Mean(0)).MatMul(e.parameter(1, stack, width, width).Scale(0.05)).GELU().Reshape(batch, rows, stack*width)
	return x.MatMulT(e.parameter(width, stack*width).Scale(0.05)).MatMul(e.parameter(width, stack*width).Scale(0.05))
}}
