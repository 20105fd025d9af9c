package picture

import "github.com/percept-vision/percept/core/graph"

// Smoothly gives levels [N, H, W, C] another size and number of channels, as Resize and Grey do but
// with no rounding or clipping, so that gradients pass.
func Smoothly(levels *graph.Node, size, channels int) *graph.Node {
	g, batch := levels.Graph(), levels.Shape[0]
	if levels.Shape[3] > channels {
		levels = levels.Mul(g.Constant([]float64{0.299, 0.587, 0.114}, 3)).Sum(3)
	}
	if height, width := levels.Shape[1], levels.Shape[2]; height != size || width != size {
		fraction := func(weight int32) float64 { return float64(weight) / (1 << fractionBits) }
		planes := levels.Permute(0, 3, 1, 2).MatMulT(bicubicMatrix(g, width, size, fraction))
		levels = bicubicMatrix(g, height, size, fraction).MatMul(planes).Permute(0, 2, 3, 1)
	}
	return levels.Broadcast(batch, size, size, channels)
}
