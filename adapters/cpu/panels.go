package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// panels cuts the right-hand matrix of a product, depth × n, into the narrow strips that the
// kernel reads. Packed, they lie in the order of use: by blocks of depth, then from left to right.
type panels struct {
	kernels         *kernels.Set
	depth, n, width int
	blockDepth      int
	transposed      bool
}

func newPanels(k *kernels.Set, depth, n int, transposed bool) panels {
	p := panels{kernels: k, depth: depth, n: n, transposed: transposed, width: min(k.Panel(), roundUp(n, k.Lanes))}
	p.blockDepth = evenly(depth, panelSize/k.Panel(), 4)
	return p
}

func (p *panels) paddedWidth() int { return roundUp(p.n, p.width) }

// offset locates the packed strip that starts at a row and a column.
func (p *panels) offset(row, column int) int {
	return row*p.paddedWidth() + column*min(p.blockDepth, p.depth-row)
}

// pack copies one strip. Columns beyond the matrix are zero, so that they are never slow subnormals.
func (p *panels) pack(strip, matrix []float32, row, rows, column int) {
	width := min(p.width, p.n-column)
	if width%p.kernels.Lanes != 0 {
		clear(strip[:rows*p.width])
	}
	if p.transposed {
		p.kernels.Transpose(&strip[0], &matrix[column*p.depth+row], width, rows, p.width, p.depth)
	} else {
		p.kernels.CopyRows(&strip[0], &matrix[row*p.n+column], rows, width, p.width, p.n)
	}
}

// packPanels packs a stack of matrices, so that weights are packed once for a whole batch.
type packPanels struct {
	transposed bool
}

func (packPanels) Check([]graph.Shape, graph.Shape) error             { return nil }
func (packPanels) Split([]graph.Shape, graph.Shape, int) *graph.Split { return nil }

func (op packPanels) panels(k *kernels.Set, matrices graph.Shape) panels {
	depth, n := matrices[len(matrices)-2], matrices[len(matrices)-1]
	if op.transposed {
		depth, n = n, depth
	}
	return newPanels(k, depth, n, op.transposed)
}

func (op packPanels) task(k *kernels.Set, in []compile.Operand, out compile.Operand) task {
	p := op.panels(k, in[0].Shape)
	blocks := ceilDiv(p.depth, p.blockDepth)
	return task{parts: in[0].Shape.Size() / (p.depth * p.n) * blocks, run: func(w *worker, part int) {
		matrix, row := part/blocks, part%blocks*p.blockDepth
		src, dst := w.data(in[0].Place)[matrix*p.depth*p.n:], w.data(out.Place)[matrix*p.depth*p.paddedWidth():]
		for column := 0; column < p.n; column += p.width {
			p.pack(dst[p.offset(row, column):], src, row, min(p.blockDepth, p.depth-row), column)
		}
	}}
}
