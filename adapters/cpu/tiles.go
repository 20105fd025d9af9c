package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/compile/convolve"
)

// tiler works on one row of tiles at a time, through a strip in scratch memory that has been
// transformed down the columns but not along the rows: [points, stripWidth, chunk].
type tiler struct {
	convolve.Tiles
	kernels                 *kernels.Set
	weights                 []float32
	points, side            int
	height, width, channels int
	chunk, stripWidth       int
	// plane is the distance between points in the transformed tensor, and pitch in the strip.
	plane, pitch int
}

func tilesTask(k *kernels.Set, op convolve.Tiles, in []compile.Operand, out compile.Operand) task {
	const stripSize = 48 << 10
	image, transformed := in[0], out
	if op.Folds {
		image, transformed = out, in[0]
	}
	t := &tiler{Tiles: op, kernels: k, points: len(op.Matrix), side: len(op.Matrix[0])}
	t.height, t.width, t.channels = image.Shape[1], image.Shape[2], image.Shape[3]
	t.stripWidth = (op.Count[1]-1)*t.Step + t.side
	t.chunk = evenly(t.channels, stripSize/(t.points*t.stripWidth), kernels.Block)
	t.plane, t.pitch = transformed.Shape[2:].Size(), (t.stripWidth*t.chunk/kernels.Block|1)*kernels.Block
	sampleStride := transformed.Shape[1:].Size()
	if op.Pooled {
		sampleStride = t.plane / image.Shape[0]
	}
	t.layOutWeights()

	// Where tiles overlap, the rows of an image are folded in order.
	bands := op.Count[0]
	if op.Folds && t.side > t.Step {
		bands = 1
	}
	chunks := ceilDiv(t.channels, t.chunk)
	return task{parts: image.Shape[0] * bands * chunks, scratch: t.points * t.pitch, run: func(w *worker, part int) {
		sample, band, channel := part/(bands*chunks), part/chunks%bands, part%chunks*t.chunk
		pixels := w.data(image.Place)[sample*t.height*t.width*t.channels+channel:]
		points := w.data(transformed.Place)[sample*sampleStride+channel:]
		for row := band * op.Count[0] / bands; row < (band+1)*op.Count[0]/bands; row++ {
			if n := min(t.chunk, t.channels-channel); op.Folds {
				t.fold(pixels, points[row*op.Count[1]*t.channels:], w.scratch.values, row, n)
			} else {
				t.unfold(points[row*op.Count[1]*t.channels:], pixels, w.scratch.values, row, n)
			}
		}
	}}
}

func (t *tiler) layOutWeights() {
	t.weights = make([]float32, kernels.MixInputs*kernels.MixInputs*kernels.Block)
	for point, row := range t.Matrix {
		for pixel, weight := range row {
			at := t.weight(point, pixel)
			for lane := range kernels.Block {
				*kernels.At(at, lane) = float32(weight)
			}
		}
	}
}

func (t *tiler) weight(point, pixel int) *float32 {
	if t.Folds {
		point, pixel = pixel, point
	}
	return &t.weights[(point*kernels.MixInputs+pixel)*kernels.Block]
}

// unfold transforms n channels of one row of tiles.
func (t *tiler) unfold(points, pixels, strip []float32, row, n int) {
	top, left := row*t.Step-t.Padding[0], t.Padding[1]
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
			t.points, n, t.Count[1], t.plane, t.chunk, t.channels, t.Step*t.chunk, false)
	}
}

// fold is the adjoint of unfold.
func (t *tiler) fold(pixels, points, strip []float32, row, n int) {
	mix, overlap := t.kernels.Mix[t.points-1], t.side-t.Step
	if overlap > 0 {
		clear(strip[:t.points*t.pitch])
	}
	for point := range t.points {
		mix(&strip[point*t.pitch], &points[point*t.points*t.plane], t.weight(0, 0),
			t.side, n, t.Count[1], t.chunk, t.plane, t.Step*t.chunk, t.channels, overlap > 0)
	}
	top := row*t.Step - t.Padding[0]
	rows := inside(t.side, 1, top, t.height)
	// The tiles above have written the first rows already.
	fresh := rows.start
	if row > 0 {
		fresh = min(max(fresh, overlap), rows.end)
	}
	for i, part := range [2]interval{{rows.start, fresh}, {fresh, rows.end}} {
		if part.end > part.start {
			mix(&pixels[(top+part.start)*t.width*t.channels], &strip[t.Padding[1]*t.chunk], t.weight(0, part.start),
				part.end-part.start, n, t.width, t.width*t.channels, t.pitch, t.channels, t.chunk, i == 0)
		}
	}
}
