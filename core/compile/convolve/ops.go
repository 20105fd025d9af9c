package convolve

import "github.com/percept-vision/percept/core/graph"

// Product is a matrix product that a convolution needs.
type Product struct {
	graph.MatMul
	// Tiled means that all three tensors are on the transformed side of Tiles, which no other
	// operation touches: [N, groups, points², rows, columns]. The transforms magnify rounding, so it must run in full precision.
	Tiled bool
	// Pooled means that the rows are those of the whole batch.
	Pooled bool
}

// Depthwise filters each channel alone. Its kernel has shape [KH, KW, C].
type Depthwise struct{ graph.Conv }

// Patches lays out the pixels under each position of a window as one row: [N, H, W, C] becomes
// [N, OH, OW, taps × C]. Dilation and padding may be negative. Its adjoint, with Folds set, adds
// the rows back into an image.
type Patches struct {
	perImage
	graph.Window
	Taps  [2]int
	Folds bool
}

// Tiles turns each tile X of an image, Step apart, into M X Mᵀ: [N, H, W, C] becomes
// [N, points², tiles, C], or [1, points², N × tiles, C] if it is Pooled. Its adjoint, with Folds set,
// adds Mᵀ Y M back into an image.
type Tiles struct {
	perImage
	// Matrix is M, with a row for each of at most 8 points, and a column for each pixel of a tile's side.
	Matrix         [][]float64
	Step           int
	Count, Padding [2]int
	Pooled, Folds  bool
}

// Check implements graph.Op. Lower makes shapes that fit.
func (Depthwise) Check([]graph.Shape, graph.Shape) error { return nil }

// perImage is embedded by operations that treat each image alone.
type perImage struct{}

func (perImage) Check([]graph.Shape, graph.Shape) error { return nil }

func (perImage) Split(in []graph.Shape, out graph.Shape, n int) *graph.Split {
	return graph.SplitAll(in, out, n)
}

func (op Patches) unfold(m linear, rows, columns int) linear {
	adjoint := op
	adjoint.Folds = true
	return m.then(op, adjoint, m.shape()[0], rows, columns, op.Taps[0]*op.Taps[1]*m.shape()[3])
}

func (op Tiles) transform(m linear) linear {
	adjoint := op
	adjoint.Folds = true
	images, tiles := m.shape()[0], op.Count[0]*op.Count[1]
	if op.Pooled {
		images, tiles = 1, images*tiles
	}
	return m.then(op, adjoint, images, len(op.Matrix)*len(op.Matrix), tiles, m.shape()[3])
}
