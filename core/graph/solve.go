package graph

import (
	"errors"
	"math"
)

// Solve is the ridge solve. Each of P problems picks K rows and the same columns of a symmetric
// matrix, adds to their diagonal, and solves for R right-hand sides. Its inputs are
//
//	matrices [1 or P, V, V], picks [P, K], diagonal [P, K], rights [P, R, K]
//
// and the result is shaped as rights. A pick outside the matrix counts as 0. Rising picks are
// fastest. A system that is not positive definite gives numbers that are not finite.
type Solve struct{}

// MaxPick is the number of indices that a float32 holds exactly.
const MaxPick = 1 << 24

// Solve solves systems that are picked from the node's matrices.
func (n *Node) Solve(picks, diagonal, rights *Node) *Node {
	return n.graph.Apply(Solve{}, rights.Shape, n, picks, diagonal, rights)
}

// Pick is the index that an element of picks stands for, in a matrix of a side.
func (Solve) Pick(value float64, side int) int {
	if value >= 0 && value < float64(side) {
		return int(value)
	}
	return 0
}

// Check implements Op.
func (Solve) Check(in []Shape, out Shape) error {
	if len(in) != 4 || len(out) != 3 || len(in[0]) != 3 {
		return errors.New("needs matrices, picks, a diagonal and right-hand sides")
	}
	side, list := in[0][1], Shape{out[0], out[2]}
	if in[0][2] != side || side > MaxPick || in[0][0] != 1 && in[0][0] != out[0] || !in[1].Equal(list) || !in[2].Equal(list) || !in[3].Equal(out) {
		return errors.New("the shapes must be [1 or P, V, V], [P, K], [P, K] and [P, R, K]")
	}
	return nil
}

// Split implements Op. Adapters share out the problems themselves.
func (Solve) Split([]Shape, Shape, int) *Split { return nil }

// Reference implements Definition, by Cholesky's method: A = L Lᵀ.
func (op Solve) Reference(in []Array, out Array) {
	side, k := in[0].Shape[1], out.Shape[2]
	copy(out.Data, in[3].Data)
	lower := make([]float64, k*k)
	for p := range out.Shape[0] {
		matrix, picks := in[0].Data[p%in[0].Shape[0]*side*side:], in[1].Data[p*k:]
		for i := range k {
			for j := range i + 1 {
				sum := matrix[op.Pick(picks[j], side)*side+op.Pick(picks[i], side)]
				for l := range j {
					sum -= lower[i*k+l] * lower[j*k+l]
				}
				if j < i {
					lower[i*k+j] = sum / lower[j*k+j]
				} else {
					lower[i*k+i] = math.Sqrt(sum + in[2].Data[p*k+i])
				}
			}
		}
		for r := range out.Shape[1] {
			x := out.Data[(p*out.Shape[1]+r)*k:]
			for i := range k {
				for j := range i {
					x[i] -= lower[i*k+j] * x[j]
				}
				x[i] /= lower[i*k+i]
			}
			for i := k - 1; i >= 0; i-- {
				for j := i + 1; j < k; j++ {
					x[i] -= lower[j*k+i] * x[j]
				}
				x[i] /= lower[i*k+i]
			}
		}
	}
}

// Derive implements Definition, for changes that keep the matrices symmetric.
func (Solve) Derive(node, grad *Node) []*Node {
	g, matrices, picks, diagonal := node.graph, node.Inputs[0], node.Inputs[1], node.Inputs[2]
	indices := make([]float64, matrices.Shape[1])
	for i := range indices {
		indices[i] = float64(i)
	}
	picked := picks.Reshape(picks.Shape[0], -1, 1).Equal(g.Constant(indices, len(indices)))
	rights := matrices.Solve(picks, diagonal, grad)
	return []*Node{
		g.Apply(MatMul{TransposeA: true}, matrices.Shape, rights.Scale(-1).MatMul(picked), node.MatMul(picked)),
		g.Full(0, picks.Shape...),
		rights.Mul(node).Sum(1).Scale(-1).Reshape(diagonal.Shape...),
		rights,
	}
}
