package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// deepSide is that of a block of C that stays in the second cache, beside slabs of A and B.
const deepSide = 384

// deepProduct computes AᵀB where neither fits a cache. While it multiplies one slab of their rows, it
// prefetches the next. It sums as multiplier does, so their results have the same bits.
type deepProduct struct {
	kernels                *kernels.Set
	m, depth, n, slabDepth int
}

// isDeep finds the products of two single large matrices, of which the first is transposed.
func isDeep(op graph.MatMul, step *compile.Step) bool {
	a, b := step.In[0].Shape, step.In[1].Shape
	m, depth, n := op.Sizes(a, b)
	return op.TransposeA && !op.TransposeB && !step.Out[0].Summed && op.Stack(a, b).Size() == 1 && min(m, depth, n) > 2*deepSide
}

func deepTask(k *kernels.Set, op graph.MatMul, step *compile.Step) task {
	const pitch = deepSide + kernels.Block
	p := deepProduct{kernels: k}
	p.m, p.depth, p.n = op.Sizes(step.In[0].Shape, step.In[1].Shape)
	p.slabDepth = newPanels(k, p.depth, p.n, false).blockDepth
	symmetric := isGram(op, step)
	corners := cornersOf(p.m, p.n, deepSide, symmetric)
	operations := 2 * p.m * p.depth * p.n * len(corners) / (ceilDiv(p.m, deepSide) * ceilDiv(p.n, deepSide))
	return task{parts: len(corners), scratch: (deepSide + 2*p.slabDepth) * pitch, operations: operations, run: func(w *worker, part int) {
		row, column, c := corners[part][0], corners[part][1], w.data(step.Out[0].Place)
		rows, width := min(deepSide, p.m-row), min(deepSide, p.n-column)
		p.block(w.scratch.values, pitch, w.data(step.In[0].Place)[row:], w.data(step.In[1].Place)[column:], rows, width)
		k.CopyRows(&c[row*p.n+column], &w.scratch.values[0], rows, width, p.n, pitch)
		if symmetric {
			mirror(k, c, p.n, row, column, deepSide)
		}
	}}
}

// block leaves the product of the first columns of a and of b at the start of the scratch memory.
func (p deepProduct) block(scratch []float32, pitch int, a, b []float32, rows, width int) {
	// In so many tiles a kernel prefetches once for each row of a slab.
	const tilesInCall = 4
	k, left := p.kernels, scratch[deepSide*pitch:]
	right := left[p.slabDepth*pitch:]
	clear(right[:p.slabDepth*pitch])
	for start := 0; start < p.depth; start += p.slabDepth {
		depth, next, call := min(p.slabDepth, p.depth-start), min(start+p.slabDepth, p.depth-1), 0
		k.CopyRows(&left[0], &a[start*p.m], depth, rows, pitch, p.m)
		k.CopyRows(&right[0], &b[start*p.n], depth, width, pitch, p.n)
		for j := 0; j < width; j += k.Panel() {
			strip := min(k.Panel(), width-j)
			for i := 0; i < rows; call++ {
				height := min(kernels.ProductRows, rows-i)
				tiles := min(tilesInCall, (rows-i)/height)
				ahead, aheadStep := &right[0], 0
				if line := call / 3 * kernels.Block; call%3 == 0 && line < rows {
					ahead, aheadStep = &a[next*p.m+line], p.m
				} else if call%3 == 1 && line < width {
					ahead, aheadStep = &b[next*p.n+line], p.n
				}
				k.Product[height-1][ceilDiv(strip, k.Lanes)-1](&scratch[i*pitch+j], &left[i], &right[j], ahead,
					tiles, depth, strip, pitch, 1, pitch, pitch, aheadStep, false, start > 0)
				i += tiles * height
			}
		}
	}
}
