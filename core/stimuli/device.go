package stimuli

import "github.com/percept-vision/percept/core/graph"

// exactFactor bounds the whole numbers that a TF32 product takes without rounding.
const exactFactor = 1 << 11

// MostEnlarged is the greatest size to which FillFigures can enlarge, since a weight reaches twice the size.
const MostEnlarged = exactFactor / 2

// FillFigures is NewFigure and Fill as graph operations, with the same result in every pixel. From
// grey levels [F, H, W] and textures [T, S, S] it draws [F × T, S, S, 1], figure by figure.
func FillFigures(levels, inside, outside *graph.Node) *graph.Node {
	size := inside.Shape[1]
	// About mid-grey, only the sign of the blend matters.
	blend := levels.Scale(2).Shift(-255)
	if height, width := levels.Shape[1], levels.Shape[2]; height != size || width != size {
		across := blend.MatMulT(bilinear(levels.Graph(), width, size))
		high := across.Scale(1.0 / exactFactor).Floor()
		low, down := across.Sub(high.Scale(exactFactor)), bilinear(levels.Graph(), height, size)
		// Both terms are exact, so rounding their sum keeps its sign.
		blend = down.MatMul(high).Scale(exactFactor).Add(down.MatMul(low))
	}
	masks := blend.Greater(levels.Graph().Scalar(0)).Reshape(-1, 1, size, size)
	return masks.Mul(inside.Sub(outside)).Add(outside).Reshape(-1, size, size, 1)
}

// bilinear gives the weights [to, from].
func bilinear(g *graph.Graph, from, to int) *graph.Node {
	weights := make([]float64, to*from)
	for i, p := range neighbours(from, to) {
		weights[i*from+p.before] += float64(p.beforeWeight)
		weights[i*from+p.after] += float64(p.afterWeight)
	}
	return g.Constant(weights, to, from)
}
