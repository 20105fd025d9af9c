package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// isGram finds the products of matrices with their own transposes.
func isGram(op graph.MatMul, step *compile.Step) bool {
	a, out := step.In[0], step.Out[0]
	return op.TransposeA != op.TransposeB && a.Place == step.In[1].Place && a.Shape.Equal(step.In[1].Shape) &&
		!out.Summed && out.Shape[:len(out.Shape)-2].Equal(a.Shape[:len(a.Shape)-2])
}

// gramTask computes the blocks on and above the diagonal, and mirrors them. The result is the full product's, bit for bit.
func gramTask(k *kernels.Set, op graph.MatMul, a, out compile.Operand) task {
	m, depth, n := op.Sizes(a.Shape, a.Shape)
	p := newMultiplier(k, product{MatMul: op}, m, depth, n)
	p.blockRows = p.blockWidth
	corners := cornersOf(n, n, p.blockWidth, true)
	return task{parts: out.Shape.Size() / (p.n * p.n) * len(corners), scratch: p.scratch(), operations: out.Shape.Size() * depth, run: func(w *worker, part int) {
		matrix, first := part/len(corners), corners[part%len(corners)]
		x, c := w.data(a.Place)[matrix*p.n*p.depth:], w.data(out.Place)[matrix*p.n*p.n:]
		at := corner{x, x, first[0], first[1]}
		p.block(c[at.row*p.n+at.column:], p.n, at, at, w.scratch.values, false)
		mirror(k, c, p.n, at.row, at.column, p.blockWidth)
	}}
}

// cornersOf lists the first row and column of each square block of a matrix, or of its upper triangle.
func cornersOf(m, n, side int, upper bool) (corners [][2]int) {
	for row := 0; row < m; row += side {
		for column := 0; column < n; column += side {
			if !upper || column >= row {
				corners = append(corners, [2]int{row, column})
			}
		}
	}
	return corners
}

// mirror copies a square block to its place below the diagonal, if it is above.
func mirror(k *kernels.Set, c []float32, n, row, column, side int) {
	if row < column {
		k.Transpose(&c[column*n+row], &c[row*n+column], side, min(side, n-column), n, n)
	}
}
