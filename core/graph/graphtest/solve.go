package graphtest

import "github.com/percept-vision/percept/core/graph"

// solve is ridge regression on some columns, so it also covers a matrix's product with itself.
func solve(e *Example) *graph.Node {
	k := e.length(110)
	side, depth := k+e.length(pick(e, 10, 10, 500))-1, e.length(60)
	op, shape := graph.MatMul{TransposeA: true}, graph.Shape{pick(e, 1, e.batch), depth, side}
	if e.chance() {
		op, shape = graph.MatMul{TransposeB: true}, graph.Shape{shape[0], side, depth}
	}
	x := e.operand(shape)
	var picks []float64
	for range e.batch {
		for _, index := range e.random.Perm(side)[:k] {
			picks = append(picks, float64(index))
		}
	}
	diagonal := e.operand(graph.Shape{e.batch, k}).Sigmoid().Shift(float64(k+depth) / 8)
	return op.Of(x, x).Solve(e.graph.Constant(picks, e.batch, k), diagonal, e.operand(graph.Shape{e.batch, e.length(70), k}))
}
