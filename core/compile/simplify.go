// Package compile holds the passes that do not depend on a device: algebra, the expansion of
// compound operations, the division of a batch into samples, fusion and buffer reuse.
package compile

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// Simplify returns an equal program that needs less arithmetic, in a new graph. It may drop
// variables that have no effect. Simplifying before differentiating saves the gradients' work too.
func Simplify(p graph.Program) (graph.Program, error) { return trySimplify(p, typicalBatch) }

// SimplifyForTraining is Simplify for weights that change after each batch.
func SimplifyForTraining(p graph.Program) (graph.Program, error) { return trySimplify(p, BatchSize(p)) }

func trySimplify(p graph.Program, samples int) (simpler graph.Program, err error) {
	err = graph.Try(func() { simpler = simplify(p, samples) })
	return simpler, err
}

func simplify(p graph.Program, samples int) graph.Program {
	return foldConvolutions(p, samples).Rewrite(graph.New(), foldConstants)
}

// foldConstants computes what is known already, and drops what changes nothing.
func foldConstants(g *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
	switch op := old.Op.(type) {
	case graph.Map:
		return foldMap(g, op.Func, old.Shape, in)
	case graph.Reshape:
		return in[0].Reshape(old.Shape...)
	case graph.Gather:
		if value, ok := in[0].Uniformly(); ok {
			return g.Full(value, old.Shape...)
		}
	case graph.Conv, graph.MatMul, graph.Scatter, graph.Reduce:
		if slices.ContainsFunc(in, isZero) {
			return g.Full(0, old.Shape...)
		}
	case graph.Normalize:
		x := withoutOffset(in[0], op.Axes)
		if _, ok := x.Uniformly(); ok {
			return g.Full(0, old.Shape...)
		}
		return g.Apply(op, old.Shape, x)
	}
	return nil
}

func foldMap(g *graph.Graph, f graph.Func, shape graph.Shape, in []*graph.Node) *graph.Node {
	var values [3]float64
	known := 0
	for i, input := range in {
		if value, ok := input.Uniformly(); ok {
			values[i] = value
			known++
		}
	}
	if known == len(in) {
		return g.Full(f.Eval(values[0], values[1], values[2]), shape...)
	}
	if f != graph.Add && f != graph.Mul {
		return nil
	}
	for i, input := range in {
		value, ok := input.Uniformly()
		other := in[1-i]
		// A sum with a larger zero stays, as withoutOffset looks for it.
		if ok && other.Shape.Equal(shape) && (f == graph.Add && value == 0 || f == graph.Mul && value == 1) {
			return other
		}
	}
	return nil
}

func isZero(node *graph.Node) bool {
	value, ok := node.Uniformly()
	return ok && value == 0
}

// withoutOffset strips added terms that are constant along the axes: normalising cancels them.
func withoutOffset(x *graph.Node, axes []int) *graph.Node {
	base, offset := splitOffset(x, axes)
	if offset == nil {
		return x
	}
	return withoutOffset(base, axes)
}

// splitOffset sees x as base + offset, where the offset is constant along the axes.
// If it is not, the offset is nil.
func splitOffset(x *graph.Node, axes []int) (base, offset *graph.Node) {
	if isMap(x, graph.Add) {
		for i, term := range x.Inputs {
			if other := x.Inputs[1-i]; other.Shape.Equal(x.Shape) && term.Shape.Collapsed(axes...).Equal(term.Shape) {
				return other, term
			}
		}
	}
	return x, nil
}

func isMap(node *graph.Node, f graph.Func) bool {
	op, ok := node.Op.(graph.Map)
	return ok && op.Func == f
}
