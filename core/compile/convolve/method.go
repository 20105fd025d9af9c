package convolve

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// Lowering rewrites the convolutions of one program.
type Lowering struct {
	multiply Multiply
	// learnt holds the convolutions whose kernel has a gradient, and so is laid out anew in each step.
	learnt map[string]bool
	pools  bool
}

// Multiply makes a device's node for a matrix product.
type Multiply func(p Product, shape graph.Shape, a, b *graph.Node) *graph.Node

// NewLowering prepares for a program. mayPool is for a device that would otherwise take the samples one at a time.
func NewLowering(p graph.Program, multiply Multiply, mayPool bool) *Lowering {
	l := &Lowering{multiply: multiply, learnt: map[string]bool{}}
	for _, node := range p.Nodes() {
		switch op := node.Op.(type) {
		case graph.Conv:
			if op.Makes == graph.ConvKernel {
				l.learnt[geometryOf(node).key()] = true
			}
		case graph.Normalize:
			// Where samples meet, the batch's tensors are kept anyway, and pooling costs no memory.
			l.pools = l.pools || mayPool && slices.Contains(op.Axes, 0)
		}
	}
	return l
}

func (c convolution) key() string { return fmt.Sprint(c.Window, c.image, c.kernel) }

// method is a way to compute a convolution. Only one with a learnt kernel depends on the size of
// the batch, so inference rounds in the same way for every size.
type method struct {
	// step is the side of the square of results that a Winograd tile gives, or 0 for a direct sum.
	step int
	// pooled makes the rows of all samples one matrix, which then meets the weights once.
	pooled bool
}

// cheapest chooses among the direct sum and each size of tile.
func (l *Lowering) cheapest(c convolution) method {
	// Costs are in rows of a product. With fewer than fewestRows it waits for its weights. Laying out a
	// learnt matrix and its gradient costs about so many, and a transform this many channels for each of its own.
	const fewestRows, plainLayout, tiledLayout, transform = 12, 10, 40, 12
	// Tiles round more, so they must gain something.
	const reluctance = 1.15
	learnt, outputs := l.learnt[c.key()], c.kernel[0]/c.Groups
	estimate := func(step, matrices, rows, depth, layout int) (method, float64) {
		m := method{step, learnt && l.pools && c.Groups == 1 && rows*(outputs+depth) < outputs*depth}
		switch {
		case m.pooled:
			rows = max(c.image[0]*rows, fewestRows) + layout
		case learnt:
			rows = c.image[0]*max(rows, fewestRows) + layout
		default:
			rows = max(rows, fewestRows)
		}
		return m, float64(matrices * rows * depth)
	}
	best, least := estimate(0, 1, c.result[1]*c.result[2], c.kernel[1:].Size(), plainLayout)
	for _, step := range c.tileSteps() {
		side, count, depth := step+c.unstridedTaps()-1, c.tileCount(step), c.Stride[0]*c.Stride[1]*c.kernel[1]
		m, cost := estimate(step, side*side, count[0]*count[1], depth, tiledLayout)
		if cost *= reluctance * (1 + transform/float64(depth) + transform/float64(outputs)); cost < least {
			best, least = m, cost
		}
	}
	return best
}
