package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// correlator makes a depthwise kernel's gradient. It runs the filter's stencil with the roles
// changed: taps lie side by side, and the sums run over pixels.
type correlator struct {
	graph.Window
	kernels       *kernels.Set
	image, result plane
	height        int
	taps          [2]int
	// columns is the taps of a row that reach the image, and group how many to take at once.
	columns      reading
	group        int
	blocksPerRow int
	band         int
}

func correlateTask(k *kernels.Set, window graph.Window, image, result, kernel compile.Operand) task {
	l := newLanes(image.Shape[3], window)
	c := &correlator{Window: window, kernels: k, height: image.Shape[1], taps: [2]int(kernel.Shape[:2])}
	c.blocksPerRow = ceilDiv(result.Shape[2], l.pixelsPerBlock())
	across := newSweep(graph.Conv{Window: window, Makes: graph.ConvResult}, 1, c.taps[1], image.Shape[2])
	c.columns = across.read(0, result.Shape[2])
	c.group = evenly(max(c.columns.taps, 1), kernels.StencilCount, 1)
	c.image = newPlane(l, image.Shape[2], across.extend(interval{}, c.columns, c.blocksPerRow*l.pixelsPerBlock()))
	c.result = newPlane(l, result.Shape[2], interval{})
	shared, height := (c.taps[0]-1)*window.Dilation[0], result.Shape[1]
	c.band = c.image.bandRows(height, shared)
	sumsSize, resultSize := c.taps[0]*c.taps[1]*kernels.Block, c.band*c.result.rowSize
	scratch := sumsSize + resultSize + min(c.height, c.band*window.Stride[0]+shared)*c.image.rowSize
	return task{parts: l.blocks(), scratch: scratch, run: func(w *worker, block int) {
		sums, grads, pixels := w.scratch.values[:sumsSize], w.scratch.values[sumsSize:], w.scratch.values[sumsSize+resultSize:]
		clear(sums)
		for sample := range image.Shape[0] {
			for top := 0; top < height; top += c.band {
				rows := interval{top, min(top+c.band, height)}
				first := top*c.Stride[0] - c.Padding[0]
				sources := interval{max(first, 0), min(first+(rows.end-top-1)*c.Stride[0]+shared+1, c.height)}
				c.result.load(k, grads, w.data(result.Place)[sample*result.Shape[1:].Size():], rows, block)
				c.image.load(k, pixels, w.data(image.Place)[sample*image.Shape[1:].Size():], sources, block)
				c.sumBand(sums, grads, pixels, rows, sources.start)
			}
		}
		w.awaitTurn()
		for lane := 0; lane < kernels.Block; lane += l.pitch {
			move := k.CopyRows
			if lane > 0 || w.adds(kernel) {
				move = k.AddRows
			}
			move(&w.data(kernel.Place)[block*kernels.Block], &sums[lane], c.taps[0]*c.taps[1], l.used(block), l.channels, kernels.Block)
		}
	}}
}

func (c *correlator) sumBand(sums, grads, pixels []float32, rows interval, top int) {
	for tapRow := range c.taps[0] {
		first := rows.start*c.Stride[0] + tapRow*c.Dilation[0] - c.Padding[0]
		valid := inside(rows.end-rows.start, c.Stride[0], first, c.height)
		for tap := 0; valid.end > valid.start && tap < c.columns.taps; tap += c.group {
			row, column := first+valid.start*c.Stride[0]-top, c.image.left+c.columns.source+tap*c.Dilation[1]
			c.kernels.Stencil[min(c.group, c.columns.taps-tap)-1](
				&sums[(tapRow*c.taps[1]+c.columns.tap+tap)*kernels.Block], &grads[valid.start*c.result.rowSize], &pixels[row*c.image.rowSize+column*c.image.pitch],
				1, valid.end-valid.start, c.blocksPerRow, kernels.Block, c.Dilation[1]*c.image.pitch,
				c.result.rowSize, kernels.Block, c.Stride[0]*c.image.rowSize, c.Stride[1]*kernels.Block, true)
		}
	}
}
