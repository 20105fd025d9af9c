package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// depthwiseTask works on one Block of channels at a time, and skips taps that fall on padding.
func depthwiseTask(k *kernels.Set, op graph.Conv, in []compile.Operand, out compile.Operand) task {
	image, kernel, result := graph.ConvTensors(op, in, out)
	switch op.Makes {
	case graph.ConvKernel:
		return correlateTask(k, op.Window, image, result, kernel)
	case graph.ConvImage:
		return filterTask(k, op, result, kernel, image)
	default:
		return filterTask(k, op, image, kernel, result)
	}
}

// lanes says how pixels fill a Block: with 16 channels of one pixel or, if the channels are few
// and the window moves one pixel at a time, with all the channels of several.
type lanes struct {
	channels int
	// pitch is the number of elements that a pixel takes in scratch memory.
	pitch int
}

func newLanes(channels int, window graph.Window) lanes {
	if window.Stride[1] == 1 && kernels.Block%channels == 0 {
		return lanes{channels, channels}
	}
	return lanes{channels, kernels.Block}
}

func (l lanes) pixelsPerBlock() int { return kernels.Block / l.pitch }

func (l lanes) blocks() int { return ceilDiv(l.channels, kernels.Block) }

// used counts the channels in a block.
func (l lanes) used(block int) int { return min(kernels.Block, l.channels-block*kernels.Block) }

// move copies pixels of one block. The strides count elements from one pixel to the next.
func (l lanes) move(k *kernels.Set, dst, src *float32, pixels, block, dstStride, srcStride int) {
	if dstStride == l.channels && srcStride == l.channels && l.blocks() == 1 {
		k.CopyRows(dst, src, 1, pixels*l.channels, 0, 0)
	} else {
		k.CopyRows(dst, src, pixels, l.used(block), dstStride, srcStride)
	}
}

// plane is a compact copy of some rows of one block of channels, with zeros to either side.
type plane struct {
	lanes
	width, left, rowSize int
}

// newPlane makes room for the columns from reach.start to reach.end, which may lie outside.
func newPlane(l lanes, width int, reach interval) plane {
	left := max(0, -reach.start)
	return plane{l, width, left, roundUp((left+max(width, reach.end))*l.pitch, kernels.Block)}
}

// load copies rows of an image.
func (p plane) load(k *kernels.Set, scratch, image []float32, rows interval, block int) {
	for y := rows.start; y < rows.end; y++ {
		line := scratch[(y-rows.start)*p.rowSize:][:p.rowSize]
		if p.used(block) < p.pitch {
			clear(line)
		} else {
			clear(line[:p.left*p.pitch])
			clear(line[(p.left+p.width)*p.pitch:])
		}
		p.move(k, &line[p.left*p.pitch], &image[y*p.width*p.channels+block*kernels.Block], p.width, block, p.pitch, p.channels)
	}
}

// bandRows is how many rows of output to take at a time: enough that the rows which neighbouring
// bands share are a small part, and otherwise few enough to stay in the second cache.
func (p plane) bandRows(height, shared int) int {
	const bandSize = 40 << 10
	return evenly(height, max(bandSize/p.rowSize-shared, 2*shared), 1)
}
