package graphtest

import "github.com/percept-vision/percept/core/graph"

// Wide holds examples with weights so large that a compiler treats them differently. They are too
// slow for many seeds, and so are not among the Families.
var Wide = []Family{
	{"wide layers", wideLayers},
	{"a learnt kernel on tiles of the whole batch", smallPlanes(12, 7, 64, true)},
	{"a learnt kernel on a few pixels", smallPlanes(3, 3, 40, true)},
	{"a fixed kernel on tiles of 2", smallPlanes(2, 7, 64, false)},
	{"a fixed kernel on tiles of 3", smallPlanes(2, 9, 64, false)},
	{"sums down one tall image", func(e *Example) *graph.Node { return e.input(1, 61, 67, 24).Normalize(1e-5, 1, 2).Mul(e.parameter(24)) }},
}

func smallPlanes(batch, side, channels int, learnt bool) func(*Example) *graph.Node {
	return func(e *Example) *graph.Node {
		x, kernel := e.input(batch, side, side, channels), e.parameter(channels, channels, 3, 3)
		if !learnt {
			e.Leaves = e.Leaves[:1]
		}
		return x.Conv(kernel, graph.Window{Padding: [2]int{1, 1}}).Normalize(1e-5, 0, 1, 2)
	}
}

func wideLayers(e *Example) *graph.Node {
	const batch, rows, stack, width = 3, 7, 2, 520
	x := e.input(batch, stack, rows, width)
	x = x.Sub(x.Mean(0)).MatMul(e.parameter(1, stack, width, width).Scale(0.05)).GELU().Reshape(batch, rows, stack*width)
	return x.MatMulT(e.parameter(width, stack*width).Scale(0.05)).MatMul(e.parameter(width, stack*width).Scale(0.05))
}
