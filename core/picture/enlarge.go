package picture

import "github.com/percept-vision/percept/core/graph"

// lowBits is where a weight is cut in two. Each part then has at most 11 significant bits, which
// TF32 keeps, and its products with a window's levels add up to a whole number below 2²⁴.
const lowBits = 12

// enlarge is Resize and Flip as graph operations, for levels [N, C, H, W] with neither side above size.
func enlarge(levels *graph.Node, size int, flips *graph.Node) *graph.Node {
	height, width := levels.Shape[2], levels.Shape[3]
	levels = resample(levels, width, size, (*graph.Node).MatMulT)
	// Columns stay apart in the second pass, so they can be mirrored while they are still short.
	levels = mirror(levels, 3, flips)
	return resample(levels, height, size, func(levels, weights *graph.Node) *graph.Node { return weights.MatMul(levels) })
}

// resample is one pass, which multiplies by weights [to, from]. No step of it rounds, so it does
// not matter which are fused or in what order a product sums.
func resample(levels *graph.Node, from, to int, multiply func(levels, weights *graph.Node) *graph.Node) *graph.Node {
	if from == to {
		return levels
	}
	upper := func(weight int32) int32 { return (weight + 1<<(lowBits-1)) >> lowBits }
	high := func(weight int32) float64 { return float64(upper(weight)) }
	low := func(weight int32) float64 { return float64(weight - upper(weight)<<lowBits) }
	sum := func(part func(int32) float64) *graph.Node {
		return multiply(levels, bicubicMatrix(levels.Graph(), from, to, part))
	}
	carry := sum(low).Scale(1.0 / (1 << lowBits)).Floor()
	return sum(high).Add(carry).Scale(1.0/(1<<(fractionBits-lowBits))).Shift(0.5).Floor().Clamp(0, 255)
}

// mirror reverses an axis in the samples whose flip is 1. Flips may be nil.
func mirror(levels *graph.Node, axis int, flips *graph.Node) *graph.Node {
	if flips == nil {
		return levels
	}
	length := levels.Shape[axis]
	return levels.Slice(axis, length-1, length, -1).Sub(levels).Mul(flips.Reshape(-1, 1, 1, 1)).Add(levels)
}
