package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// leastOperations make a part of a product worth handing to another core.
const leastOperations = 1 << 21

// product is a MatMul whose inputs may have gone through pairUp, and its second through packPanels.
type product struct {
	graph.MatMul
	paired, packed bool
}

// Check accepts packed shapes, which the lowering made from ones that were checked.
func (product) Check([]graph.Shape, graph.Shape) error { return nil }

func (op product) isPlain() bool { return !op.paired && !op.packed }

func (op product) task(k *kernels.Set, in []compile.Operand, out compile.Operand, cores int) task {
	// The axes that the result lacks are summed. Matrices that share B go one after another.
	var stacked, sharing, summed compile.Nest
	for _, a := range compile.NewNest(op.Stack(in[0].Shape, in[1].Shape), in[0].Shape.Strides(), in[1].Shape.Strides(), out.Shape.Strides()) {
		switch {
		case a.Strides[2] == 0:
			summed = append(summed, a)
		case a.Strides[1] == 0:
			sharing = append(sharing, a)
		default:
			stacked = append(stacked, a)
		}
	}
	m, depth, _ := op.Sizes(in[0].Shape, out.Shape)
	n := out.Shape[len(out.Shape)-1]
	// Where they also lie one after another, they are one tall matrix.
	if outer, last := sharing.SplitLast(3); !op.TransposeA && last.Strides[0] == m*depth && last.Strides[2] == m*n {
		sharing, m = outer, m*last.Length
	}
	p := newMultiplier(k, op, m, depth, n)
	operations := 2 * stacked.Count() * sharing.Count() * summed.Count() * m * depth * n
	if op.packed && len(sharing) > 0 && len(summed) == 0 && !out.Summed {
		p.formTeams(&sharing[len(sharing)-1])
	}
	stacked = append(stacked, sharing...)
	if op.paired {
		operations *= 2
	}
	p.divide(ceilDiv(wantedParts(cores, operations, leastOperations), stacked.Count()))
	down, across := ceilDiv(p.m, p.blockRows), ceilDiv(p.n, p.blockWidth)
	parts, terms := stacked.Count()*down*across, summed.Count()
	locate := func(w *worker, part, term int) corner {
		matrix := part / (down * across)
		return corner{
			a:   w.data(in[0].Place)[stacked.Offset(matrix, 0)+summed.Offset(term, 0):],
			b:   w.data(in[1].Place)[stacked.Offset(matrix, 1)+summed.Offset(term, 1):],
			row: part / across % down * p.blockRows, column: part % across * p.blockWidth,
		}
	}
	// A sample's share of a sum is made apart where that is much work, so that its turn is short.
	const longSum = 128
	apart, scratch := out.Summed && terms*depth >= longSum, p.scratch()
	if apart {
		scratch += p.blockRows * p.blockWidth
	}
	return task{parts: parts, scratch: scratch, operations: operations, run: func(w *worker, part int) {
		at := locate(w, part, 0)
		c := w.data(out.Place)[stacked.Offset(part/(down*across), 2)+at.row*n+at.column:]
		rows, width := p.extent(at)
		sum, pitch, adds := c, n, w.adds(out)
		if apart && adds {
			sum, pitch, adds = w.scratch.values[p.scratch():], p.blockWidth, false
		} else {
			w.awaitTurn()
		}
		for term := 1; term <= terms; term++ {
			next := locate(w, min(part+term/terms, parts-1), term%terms)
			p.block(sum, pitch, at, next, w.scratch.values, adds || term > 1)
			at = next
		}
		if adds != w.adds(out) {
			w.awaitTurn()
			k.AddRows(&c[0], &sum[0], rows, width, n, pitch)
		}
	}}
}
