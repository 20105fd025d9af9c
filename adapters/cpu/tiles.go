package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
)

// tiles turns each tile X of an image, winogradTile apart, into M X Mᵀ: [N, H, W, C] becomes
// [N, points², tiles, C]. Its adjoint, with folds set, adds Mᵀ Y M back into an image.
type tiles struct {
	perImage
	// matrix is M, with a row for each point and a column for each pixel of a tile's side.
	matrix         [][]float64
	count, padding [2]int
	folds          bool
}

func (op tiles) transform(m linear) linear {
	adjoint := op
	adjoint.folds = true
	return m.then(op, adjoint, m.shape()[0], len(op.matrix)*len(op.matrix), op.count[0]*op.count[1], m.shape()[3])
}

// tiler works on one row of tiles at a time, through a strip in scratch memory that has been
// transformed down the columns but not along the rows: [points, stripWidth, chunk].
type tiler struct {
	tiles
	kernels                 *kernels.Set
	weights                 []float32
	points, side            int
	height, width, channels int
	chunk, stripWidth       int
	// plane is the distance between points in the transformed tensor, and pitch in the strip.
	plane, pitch int
}

func (op tiles) task(k *kernels.Set, in []compile.Operand, out compile.Operand) task {
	const stripSize = 48 << 10
	image, transformed := in[0], out
	if op.folds {
		image, transformed = out, in[0]
	}
	t := &tiler{tiles: op, kernels: k, points: len(op.matrix), side: len(op.matrix[0])}
	t.height, t.width, t.channels = image.Shape[1], image.Shape[2], image.Shape[3]
	t.stripWidth = (op.count[1]-1)*winogradTile + t.side
	t.chunk = evenly(t.channels, stripSize/(t.points*t.stripWidth), kernels.Block)
	t.plane, t.pitch = op.count[0]*op.count[1]*t.channels, (t.stripWidth*t.chunk/kernels.Block|1)*kernels.Block
	t.layOutWeights()

	// Where tiles overlap, the rows of an image are folded in order.
	bands := op.count[0]
	if op.folds && t.side > winogradTile {
		bands = 1
	}
	chunks := ceilDiv(t.channels, t.chunk)
	return task{parts: image.Shape[0] * bands * chunks, scratch: t.points * t.pitch, run: func(w *worker, part int) {
		sample, band, channel := part/(bands*chunks), part/chunks%bands, part%chunks*t.chunk
		pixels := w.data(image.Place)[sample*t.height*t.width*t.channels+channel:]
		points := w.data(transformed.Place)[sample*t.points*t.points*t.plane+channel:]
		for row := band * op.count[0] / bands; row < (band+1)*op.count[0]/bands; row++ {
			if n := min(t.chunk, t.channels-channel); op.folds {
				t.fold(pixels, points[row*op.count[1]*t.channels:], w.scratch.values, row, n)
			} else {
				t.unfold(points[row*op.count[1]*t.channels:], pixels, w.scratch.values, row, n)
			}
		}
	}}
}

func (t *tiler) layOutWeights() {
	t.weights = make([]float32, kernels.MixInputs*kernels.MixInputs*kernels.Block)
	for point, row := range t.matrix {
		for pixel, weight := range row {
			at := t.weight(point, pixel)
			for lane := range kernels.Block {
				*kernels.At(at, lane) = float32(weight)
			}
		}
	}
}

func (t *tiler) weight(point, pixel int) *float32 {
	if t.folds {
		point, pixel = pixel, point
	}
	return &t.weights[(point*kernels.MixInputs+pixel)*kernels.Block]
}

// unfold transforms n channels of one row of tiles.
func (t *tiler) unfold(points, pixels, strip []float32, row, n int) {
	top, left := row*winogradTile-t.padding[0], t.padding[1]
	rows := inside(t.side, 1, top, t.height)
	if rows.end == rows.start {
		clear(strip[:t.points*t.pitch])
	} else {
		for point := range t.points {
			line := strip[point*t.pitch:][:t.stripWidth*t.chunk]
			clear(line[:left*t.chunk])
			clear(line[(left+t.width)*t.chunk:])
		}
		t.kernels.Mix[rows.end-rows.start-1](&strip[left*t.chunk], &pixels[(top+rows.start)*t.width*t.channels], t.weight(0, rows.start),
			t.points, n, t.width, t.pitch, t.width*t.channels, t.chunk, t.channels, false)
	}
	for point := range t.points {
		t.kernels.Mix[t.side-1](&points[point*t.points*t.plane], &strip[point*t.pitch], t.weight(0, 0),
			t.points, n, t.count[1], t.plane, t.chunk, t.channels, winogradTile*t.chunk, false)
	}
}

// fold is the adjoint of unfold.
func (t *tiler) fold(pixels, points, strip []float32, row, n int) {
	mix, overlap := t.kernels.Mix[t.points-1], t.side-winogradTile
	if overlap > 0 {
		clear(strip[:t.points*t.pitch])
	}
	for point := range t.points {
		mix(&strip[point*t.pitch], &points[point*t.points*t.plane], t.weight(0, 0),
			t.side, n, t.count[1], t.chunk, t.plane, winogradTile*t.chunk, t.channels, overlap > 0)
	}
	top := row*winogradTile - t.padding[0]
	rows := inside(t.side, 1, top, t.height)
	// The tiles above have written the first rows already.
	fresh := rows.start
	if row > 0 {
		fresh = min(max(fresh, overlap), rows.end)
	}
	for i, part := range [2]interval{{rows.start, fresh}, {fresh, rows.end}} {
		if part.end > part.start {
			mix(&pixels[(top+part.start)*t.width*t.channels], &strip[t.padding[1]*t.chunk], t.weight(0, part.start),
				part.end-part.start, n, t.width, t.width*t.channels, t.pitch, t.channels, t.chunk, i == 0)
		}
	}
}
