package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// thinProduct multiplies a few rows by a large matrix B. It reads B once, where it lies, and is nearly
// as fast as with a packed copy. It sums as multiplier does, so their results have the same bits.
type thinProduct struct {
	kernels                 *kernels.Set
	m, depth, n, blockDepth int
}

// isThin finds the products of a few rows and one matrix that no core's cache holds.
func isThin(op graph.MatMul, a, b, out graph.Shape) bool {
	const mostRows, leastWeights = 16, 1 << 21
	rows, wholeVectors := a[:len(a)-1], op.TransposeB || b[len(b)-1]%kernels.Block == 0
	return !op.TransposeA && wholeVectors && b.Size() >= leastWeights && b[:len(b)-2].Size() == 1 && rows.Size() <= mostRows && rows.Equal(out[:len(out)-1])
}

// twoWayMatrices names the variables that products read both as they are and transposed, as a
// layer and its derivative do. Packing them would triple their memory.
func twoWayMatrices(program graph.Program) map[string]bool {
	first, twoWay := map[string]graph.MatMul{}, map[string]bool{}
	for _, node := range program.Nodes() {
		if op, ok := node.Op.(graph.MatMul); ok {
			name := variableName(node.Inputs[1])
			if earlier, seen := first[name]; !seen {
				first[name] = op
			} else if name != "" && earlier.TransposeB != op.TransposeB {
				twoWay[name] = true
			}
		}
	}
	return twoWay
}

// variableName is empty unless the node is a variable, in any shape.
func variableName(node *graph.Node) string {
	for node.Op == graph.Op(graph.Reshape{}) {
		node = node.Inputs[0]
	}
	variable, _ := node.Op.(graph.Variable)
	return variable.Name
}

func thinTask(k *kernels.Set, op graph.MatMul, step *compile.Step, cores int) task {
	a, out := step.In[0].Shape, step.Out[0].Shape
	p := thinProduct{kernels: k, m: a[:len(a)-1].Size(), depth: a[len(a)-1], n: out[len(out)-1]}
	p.blockDepth = newPanels(k, p.depth, p.n, false).blockDepth
	t, multiply := task{operations: 2 * p.m * p.depth * p.n}, p.byColumns
	if op.TransposeB {
		t.scratch, multiply = (p.depth+kernels.ProductRows)*p.pitch(), p.byRows
	}
	width := roundUp(ceilDiv(p.n, cores), k.Panel())
	t.parts, t.run = ceilDiv(p.n, width), func(w *worker, part int) {
		multiply(w.data(step.Out[0].Place), w.data(step.In[0].Place), w.data(step.In[1].Place), w.scratch.values, part*width, min((part+1)*width, p.n))
	}
	return t
}

// pitch is the length of a row of Aᵀ.
func (p thinProduct) pitch() int { return roundUp(p.m, p.kernels.Lanes) }

// byRows computes some columns of ABᵀ as rows of BAᵀ, so that a few rows of B are read from end to end.
func (p thinProduct) byRows(c, a, b, scratch []float32, first, end int) {
	k, pitch := p.kernels, p.pitch()
	turned, sums := scratch[:p.depth*pitch], scratch[p.depth*pitch:]
	clear(turned)
	k.Transpose(&turned[0], &a[0], p.m, p.depth, pitch, p.depth)
	for row := first; row < end; row += kernels.ProductRows {
		height := min(kernels.ProductRows, end-row)
		for j := 0; j < pitch; j += k.Panel() {
			width := min(k.Panel(), pitch-j)
			tile := k.Product[height-1][width/k.Lanes-1]
			for start := 0; start < p.depth; start += p.blockDepth {
				left := &b[row*p.depth+start]
				tile(&sums[j], left, &turned[start*pitch+j], left, 1, min(p.blockDepth, p.depth-start), width, pitch, p.depth, 1, pitch, 0, false, start > 0)
			}
		}
		k.Transpose(&c[row], &sums[0], height, p.m, p.n, pitch)
	}
}

// byColumns computes some columns of AB, a block of B's rows at a time.
func (p thinProduct) byColumns(c, a, b, _ []float32, first, end int) {
	k := p.kernels
	// Between them, four tiles prefetch every row of the next strip.
	tall := ceilDiv(p.m, 4)
	for start := 0; start < p.depth; start += p.blockDepth {
		depth := min(p.blockDepth, p.depth-start)
		for j := first; j < end; j += k.Panel() {
			width, next := min(k.Panel(), end-j), start*p.n+j+k.Panel()
			for i := 0; i < p.m; {
				height := min(tall, p.m-i)
				tiles := (p.m - i) / height
				k.Product[height-1][ceilDiv(width, k.Lanes)-1](&c[i*p.n+j], &a[i*p.depth+start], &b[start*p.n+j], &b[min(next+i/tall*(depth/4)*p.n, len(b)-1)],
					tiles, depth, width, p.n, p.depth, 1, p.n, p.n, true, start > 0)
				i += tiles * height
			}
		}
	}
}
