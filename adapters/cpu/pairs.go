package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// pairUp rounds a factor of a product to bfloat16, and puts the two halves of the summed axis into
// the two halves of each element. The result is then moved and packed like any other matrix.
type pairUp struct{ axis int }

func (pairUp) Check([]graph.Shape, graph.Shape) error { return nil }

func (op pairUp) Split(in []graph.Shape, out graph.Shape, n int) *graph.Split {
	if op.axis == 0 {
		return nil
	}
	return graph.SplitAll(in, out, n)
}

func (op pairUp) of(x *graph.Node) *graph.Node {
	return x.Graph().Apply(op, x.Shape.With(op.axis, ceilDiv(x.Shape[op.axis], 2)), x)
}

func (op pairUp) task(k *kernels.Paired, in, out compile.Operand) task {
	whole, half, size := in.Shape[op.axis:].Size(), out.Shape[op.axis:].Size(), out.Shape.Size()
	// An axis of odd length leaves the end of the first half without partners.
	partnered := whole - half
	zeros := make([]float32, half-partnered)
	return task{parts: ceilDiv(size, partSize), run: func(w *worker, part int) {
		src, dst := w.data(in.Place), w.data(out.Place)
		for at, end := part*partSize, min((part+1)*partSize, size); at < end; {
			run, i := src[at/half*whole:], at%half
			partners := zeros[max(i-partnered, 0):]
			if i < partnered {
				partners = run[half+i : whole]
			}
			n := min(len(partners), end-at)
			k.Pair(&dst[at], &run[i], &partners[0], n)
			at += n
		}
	}}
}
