package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/compile/convolve"
)

// inside returns the positions p < count for which 0 ≤ p×stride + start < length.
func inside(count, stride, start, length int) interval {
	if start >= length {
		return interval{}
	}
	first := ceilDiv(max(-start, 0), stride)
	return interval{first, max(first, min(count, ceilDiv(length-start, stride)))}
}

// tapRun is some neighbouring taps at some positions, a step apart, which are all inside the image.
type tapRun struct{ tap, taps, position, positions, step int }

func runsByTap(reaches []interval) (runs []tapRun) {
	for tap, reach := range reaches {
		if reach.end > reach.start {
			runs = append(runs, tapRun{tap, 1, reach.start, reach.end - reach.start, 1})
		}
	}
	return runs
}

// runsByPosition fills a vector with several taps of few channels. It goes from right to left, so
// that a pixel's sum is still in the order of the taps.
func runsByPosition(op convolve.Patches, positions, width, firstWhole int) (runs []tapRun) {
	for position := positions - 1; position >= 0; {
		taps, count := inside(op.Taps[1], 1, position*op.Stride[1]-op.Padding[1], width), 1
		if taps.end-taps.start == op.Taps[1] {
			count = position + 1 - firstWhole
		}
		if taps.end > taps.start {
			runs = append(runs, tapRun{taps.start, taps.end - taps.start, position, count, -1})
		}
		position -= count
	}
	return runs
}

func patchesTask(k *kernels.Set, op convolve.Patches, in []compile.Operand, out compile.Operand) task {
	image, rows := in[0], out
	if op.Folds {
		image, rows = out, in[0]
	}
	height, width, channels := image.Shape[1], image.Shape[2], image.Shape[3]
	imageRow, patch := width*channels, rows.Shape[3]
	patchRow := rows.Shape[2] * patch
	copyRows, addRows := k.CopyRows, k.AddRows
	if channels == 1 {
		copyRows, addRows = kernels.CopySingles, kernels.AddSingles
	}
	// reaches holds, for each column of taps, the positions at which it is inside the image.
	reaches := make([]interval, op.Taps[1])
	for tap := range reaches {
		reaches[tap] = inside(rows.Shape[2], op.Stride[1], tap*op.Dilation[1]-op.Padding[1], width)
	}
	runs := runsByTap(reaches)
	if op.Dilation[1] == 1 && channels > 1 && channels < kernels.Block {
		runs = runsByPosition(op, rows.Shape[2], width, reaches[0].start)
	}
	// link moves one row of taps between a row of the image and a row of patches.
	link := func(pixels, patches []float32, tapRow int) {
		for _, r := range runs {
			pixel := &pixels[(r.position*op.Stride[1]+r.tap*op.Dilation[1]-op.Padding[1])*channels]
			entry := &patches[r.position*patch+(tapRow*op.Taps[1]+r.tap)*channels]
			if op.Folds {
				addRows(pixel, entry, r.positions, r.taps*channels, r.step*op.Stride[1]*channels, r.step*patch)
			} else {
				copyRows(entry, pixel, r.positions, r.taps*channels, r.step*patch, r.step*op.Stride[1]*channels)
			}
		}
	}
	outRow := out.Shape[2] * out.Shape[3]
	return task{parts: out.Shape[0] * out.Shape[1], run: func(w *worker, part int) {
		sample, y := part/out.Shape[1], part%out.Shape[1]
		dst, src := w.data(out.Place)[part*outRow:][:outRow], w.data(in[0].Place)
		clear(dst)
		for tap := range op.Taps[0] {
			shift := tap*op.Dilation[0] - op.Padding[0]
			if !op.Folds {
				if row := y*op.Stride[0] + shift; row >= 0 && row < height {
					link(src[(sample*height+row)*imageRow:], dst, tap)
				}
			} else if row := (y - shift) / op.Stride[0]; row >= 0 && row < rows.Shape[1] && row*op.Stride[0] == y-shift {
				link(dst, src[(sample*rows.Shape[1]+row)*patchRow:], tap)
			}
		}
	}}
}
