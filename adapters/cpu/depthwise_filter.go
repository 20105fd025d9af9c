package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// sweep describes a filter along one axis. The outputs of one phase, phases apart, use the same
// taps: a transposed convolution has one phase for each step of its stride.
type sweep struct {
	phases, tapStep         int
	sourcePerOut, sourceTap int
	op                      graph.Conv
	axis, taps, length      int
}

// reading is the taps that some outputs use, and the source that the first tap of the first reads.
type reading struct{ tap, taps, source int }

func newSweep(op graph.Conv, axis, taps, length int) sweep {
	stride, dilation := op.Stride[axis], op.Dilation[axis]
	s := sweep{phases: 1, tapStep: 1, sourcePerOut: stride, sourceTap: dilation, op: op, axis: axis, taps: taps, length: length}
	if op.Makes == graph.ConvImage {
		for s.tapStep*dilation%stride != 0 {
			s.tapStep++
		}
		s.phases, s.sourcePerOut, s.sourceTap = stride, 1, -s.tapStep*dilation/stride
	}
	return s
}

// read finds the taps that reach the source from any of count outputs of a phase, starting at out.
func (s sweep) read(out, count int) (r reading) {
	for tap := range s.taps {
		shift := tap*s.op.Dilation[s.axis] - s.op.Padding[s.axis]
		source := out*s.sourcePerOut + shift
		if s.op.Makes == graph.ConvImage {
			if source = (out - shift) / s.phases; source*s.phases != out-shift {
				continue
			}
		}
		if source < s.length && source+(count-1)*s.sourcePerOut >= 0 {
			if r.taps == 0 {
				r.tap, r.source = tap, source
			}
			r.taps++
		}
	}
	return r
}

// extend widens reach to all that count outputs read.
func (s sweep) extend(reach interval, r reading, count int) interval {
	if r.taps == 0 {
		return reach
	}
	last := r.source + (r.taps-1)*s.sourceTap
	return interval{min(reach.start, r.source, last), max(reach.end, max(r.source, last)+(count-1)*s.sourcePerOut+1)}
}

// segment is consecutive tiles of one row, which use the same taps.
type segment struct {
	reading
	out, count, tiles int
}

// segments covers a row of the output with tiles of count blocks.
func (s sweep) segments(width, pixelsPerBlock int) (all []segment, reach interval) {
	for phase := range min(s.phases, width) {
		blocks := ceilDiv(ceilDiv(width-phase, s.phases), pixelsPerBlock)
		size := evenly(blocks, kernels.StencilCount, 1)
		for block := 0; block < blocks; block += size {
			next := segment{out: phase + block*pixelsPerBlock*s.phases, count: min(size, blocks-block), tiles: 1}
			next.reading = s.read(next.out, next.count*pixelsPerBlock)
			reach = s.extend(reach, next.reading, next.count*pixelsPerBlock)
			if last := len(all) - 1; block > 0 && all[last].count == next.count && all[last].tap == next.tap && all[last].taps == next.taps {
				all[last].tiles++
			} else {
				all = append(all, next)
			}
		}
	}
	return all, reach
}

// filter makes the result or the image of a depthwise convolution from the other.
type filter struct {
	plane
	kernels        *kernels.Set
	down, across   sweep
	rows           []reading
	segments       []segment
	outWidth       int
	weightsSize    int
	lineSize, band int
	// sources holds the rows of the source that each band reads.
	sources []interval
}

func filterTask(k *kernels.Set, op graph.Conv, in, kernel, out compile.Operand) task {
	l, height := newLanes(out.Shape[3], op.Window), out.Shape[1]
	f := &filter{kernels: k, outWidth: out.Shape[2], weightsSize: kernel.Shape[0] * kernel.Shape[1] * kernels.Block}
	f.down, f.across = newSweep(op, 0, kernel.Shape[0], in.Shape[1]), newSweep(op, 1, kernel.Shape[1], in.Shape[2])
	var reach interval
	f.segments, reach = f.across.segments(f.outWidth, l.pixelsPerBlock())
	f.plane = newPlane(l, in.Shape[2], reach)
	f.lineSize, f.band = roundUp(f.outWidth*l.pitch, kernels.Block), f.bandRows(height, (kernel.Shape[0]-1)*op.Dilation[0])
	tallest := 0
	for top := 0; top < height; top += f.band {
		sources := interval{in.Shape[1], 0}
		for y := top; y < min(top+f.band, height); y++ {
			f.rows = append(f.rows, f.down.read(y, 1))
			sources = f.down.extend(sources, f.rows[y], 1)
		}
		f.sources, tallest = append(f.sources, sources), max(tallest, sources.end-sources.start)
	}
	bands, blocks := len(f.sources), l.blocks()
	return task{parts: out.Shape[0] * bands * blocks, scratch: f.weightsSize + f.lineSize + (tallest+1)*f.rowSize, run: func(w *worker, part int) {
		sample := part / (bands * blocks)
		src, dst := w.data(in.Place)[sample*in.Shape[1:].Size():], w.data(out.Place)[sample*out.Shape[1:].Size():]
		f.run(dst, src, w.data(kernel.Place), w.scratch.values, part/blocks%bands, part%blocks)
	}}
}

func (f *filter) run(dst, src, kernel, scratch []float32, band, block int) {
	weights, line, pixels := scratch, scratch[f.weightsSize:], scratch[f.weightsSize+f.lineSize:]
	for lane := 0; lane < kernels.Block; lane += f.pitch {
		f.kernels.CopyRows(&weights[lane], &kernel[block*kernels.Block], f.weightsSize/kernels.Block, f.used(block), kernels.Block, f.channels)
	}
	sources := f.sources[band]
	f.load(f.kernels, pixels, src, sources, block)
	direct := f.used(block) == kernels.Block
	for y := band * f.band; y < min((band+1)*f.band, len(f.rows)); y++ {
		row := dst[y*f.outWidth*f.channels+block*kernels.Block:]
		if direct {
			f.filterRow(row, f.channels, weights, pixels, f.rows[y], sources.start)
		} else {
			f.filterRow(line, f.pitch, weights, pixels, f.rows[y], sources.start)
			f.move(f.kernels, &row[0], &line[0], f.outWidth, block, f.channels, f.pitch)
		}
	}
}

func (f *filter) filterRow(dst []float32, pitch int, weights, pixels []float32, row reading, top int) {
	tapRow := f.across.taps * kernels.Block
	for i := range f.segments {
		s := &f.segments[i]
		outer, u, x := 0, &weights[0], &pixels[0]
		if row.taps > 0 && s.taps > 0 {
			outer, u, x = row.taps, &weights[row.tap*tapRow+s.tap*kernels.Block], &pixels[(row.source-top)*f.rowSize+(f.left+s.source)*f.pitch]
		}
		f.kernels.Stencil[s.count-1](&dst[s.out*pitch], u, x, s.tiles, outer, s.taps,
			f.across.phases*f.pixelsPerBlock()*pitch, f.across.sourcePerOut*kernels.Block,
			f.down.tapStep*tapRow, f.across.tapStep*kernels.Block, f.down.sourceTap*f.rowSize, f.across.sourceTap*f.pitch, false)
	}
}
