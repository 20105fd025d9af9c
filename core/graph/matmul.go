package graph

import (
	"errors"
	"slices"
)

// MatMul multiplies the matrices in the last two axes: [..., M, K] × [..., K, N] = [..., M, N].
// Along an earlier axis, an input of length 1 is repeated, and a result of length 1 is the sum.
type MatMul struct{ TransposeA, TransposeB bool }

// MatMul returns the matrix product n × other.
func (n *Node) MatMul(other *Node) *Node { return MatMul{}.Of(n, other) }

// MatMulT returns n × otherᵀ, which is a linear layer with PyTorch's [out, in] weights.
func (n *Node) MatMulT(other *Node) *Node { return MatMul{TransposeB: true}.Of(n, other) }

// Of multiplies a and b, whose leading axes broadcast as in NumPy.
func (op MatMul) Of(a, b *Node) *Node {
	rank := max(len(a.Shape), len(b.Shape), 2)
	a, b = a.withRank(rank), b.withRank(rank)
	m, _, n := op.Sizes(a.Shape, b.Shape)
	return a.graph.Apply(op, append(op.Stack(a.Shape, b.Shape), m, n), a, b)
}

// Sizes returns the lengths M, K and N.
func (op MatMul) Sizes(a, b Shape) (m, k, n int) {
	m, k = matrixSize(a, op.TransposeA)
	_, n = matrixSize(b, op.TransposeB)
	return m, k, n
}

// Stack returns the leading axes over which products are taken.
func (MatMul) Stack(a, b Shape) Shape {
	stack := make(Shape, len(a)-2)
	for axis := range stack {
		stack[axis] = max(a[axis], b[axis])
	}
	return stack
}

func matrixSize(s Shape, transposed bool) (rows, columns int) {
	rows, columns = s[len(s)-2], s[len(s)-1]
	if transposed {
		return columns, rows
	}
	return rows, columns
}

// Check implements Op.
func (op MatMul) Check(in []Shape, out Shape) error {
	if len(in) != 2 || len(out) < 2 || len(in[0]) != len(out) || len(in[1]) != len(out) {
		return errors.New("needs two inputs of the result's rank, which is at least 2")
	}
	m, k, n := op.Sizes(in[0], in[1])
	lead := len(out) - 2
	if rows, _ := matrixSize(in[1], op.TransposeB); rows != k || !out[lead:].Equal(Shape{m, n}) {
		return errors.New("the matrices do not fit")
	}
	stack := op.Stack(in[0], in[1])
	if slices.ContainsFunc([]Shape{in[0], in[1], out}, func(s Shape) bool { return !s[:lead].BroadcastsTo(stack) }) {
		return errors.New("the leading axes do not broadcast")
	}
	return nil
}

// Split implements Op.
func (op MatMul) Split(in []Shape, out Shape, n int) *Split {
	switch {
	case len(out) > 2:
		return SplitBroadcast(in, out, n)
	case in[0][0]%n != 0:
		return nil
	case !op.TransposeA:
		return &Split{Sliced: []bool{true, false}}
	case !op.TransposeB:
		return &Split{Sliced: []bool{true, true}, Summed: true}
	}
	return nil
}

// Reference implements Definition.
func (op MatMul) Reference(in []Array, out Array) {
	m, k, n := op.Sizes(in[0].Shape, in[1].Shape)
	aRow, aColumn, bRow, bColumn := k, 1, n, 1
	if op.TransposeA {
		aRow, aColumn = 1, m
	}
	if op.TransposeB {
		bRow, bColumn = 1, k
	}
	stack := op.Stack(in[0].Shape, in[1].Shape)
	for product := range stack.Size() {
		matrix := func(x Array) []float64 { return x.Data[stack.Offset(product, x.Shape.Strides()):] }
		a, b, c := matrix(in[0]), matrix(in[1]), matrix(out)
		for i := range m {
			for j := range n {
				for l := range k {
					c[i*n+j] += a[i*aRow+l*aColumn] * b[l*bRow+j*bColumn]
				}
			}
		}
	}
}

// Derive implements Definition.
func (op MatMul) Derive(node, grad *Node) []*Node {
	g, a, b := node.graph, node.Inputs[0], node.Inputs[1]
	grad = grad.Broadcast(append(op.Stack(a.Shape, b.Shape), node.Shape[len(node.Shape)-2:]...)...)
	grads := make([]*Node, 2)
	if op.TransposeA {
		grads[0] = g.Apply(MatMul{op.TransposeB, true}, a.Shape, b, grad)
	} else {
		grads[0] = g.Apply(MatMul{false, !op.TransposeB}, a.Shape, grad, b)
	}
	if op.TransposeB {
		grads[1] = g.Apply(MatMul{true, op.TransposeA}, b.Shape, grad, a)
	} else {
		grads[1] = g.Apply(MatMul{!op.TransposeA, false}, b.Shape, a, grad)
	}
	return grads
}
