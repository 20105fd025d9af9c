package cpu

import (
	"slices"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/compile/convolve"
	"github.com/percept-vision/percept/core/graph"
)

// lowering rewrites convolutions and matrix products into the operations that have kernels here.
type lowering struct {
	kernels      *kernels.Set
	convolutions *convolve.Lowering
	// rounds means that the products of a model's layers take their factors in bfloat16.
	rounds         bool
	varies, learns ancestry
	// usedOnce finds weights that meet one sample before they change.
	usedOnce ancestry
	twoWay   map[string]bool
}

func newLowering(k *kernels.Set, program graph.Program, rounds bool) *lowering {
	isInput := func(op graph.Op) bool { _, ok := op.(graph.Input); return ok }
	isParameter := func(op graph.Op) bool { v, _ := op.(graph.Variable); return v.Trainable }
	alone := compile.BatchSize(program) == 1
	isUsedOnce := func(op graph.Op) bool { v, _ := op.(graph.Variable); return alone && program.Updates[v.Name] != nil }
	l := &lowering{kernels: k, rounds: rounds, varies: newAncestry(isInput), learns: newAncestry(isParameter), usedOnce: newAncestry(isUsedOnce)}
	l.twoWay = twoWayMatrices(program)
	l.convolutions = convolve.NewLowering(program, l.multiply, true)
	return l
}

func (l *lowering) rule(_ *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
	switch op := old.Op.(type) {
	case graph.MatMul:
		return l.multiply(convolve.Product{MatMul: op}, old.Shape, in[0], in[1])
	case graph.Conv:
		return l.convolutions.Lower(old, in)
	}
	return nil
}

// multiply packs weights in a step of their own, which runs once for all samples.
func (l *lowering) multiply(op convolve.Product, shape graph.Shape, a, b *graph.Node) *graph.Node {
	g, lowered := a.Graph(), product{MatMul: op.MatMul}
	alongA, alongB := pairUp{len(shape) - 1}, pairUp{len(shape) - 2}
	if op.TransposeA {
		alongA.axis--
	}
	if op.TransposeB {
		alongB.axis++
	}
	// Resizing and fixed filters stay exact, and a sum over the batch keeps its samples apart.
	isLayer := (l.learns(a) || l.learns(b)) && (l.varies(a) || l.varies(b))
	if lowered.paired = l.rounds && isLayer && !op.Tiled && alongA.axis > 0; lowered.paired {
		a, b = alongA.of(a), alongB.of(b)
	}
	staysPlain := op.Pooled || l.usedOnce(b) || !lowered.paired && l.twoWay[variableName(b)] && isThin(op.MatMul, a.Shape, b.Shape, shape)
	if !op.TransposeA && l.varies(a) && !l.varies(b) && !staysPlain {
		pack := packPanels{transposed: op.TransposeB}
		p := pack.panels(l.kernels, b.Shape)
		lowered.packed, lowered.TransposeB = true, false
		b = g.Apply(pack, b.Shape.With(-2, p.depth).With(-1, p.paddedWidth()), b)
	}
	return g.Apply(lowered, shape, a, b)
}

// ancestry reports whether a node is, or is made from, a leaf of some kind.
type ancestry func(*graph.Node) bool

func newAncestry(isLeaf func(graph.Op) bool) (has ancestry) {
	known := map[*graph.Node]bool{}
	return func(node *graph.Node) bool {
		if _, ok := known[node]; !ok {
			known[node] = isLeaf(node.Op) || slices.ContainsFunc(node.Inputs, has)
		}
		return known[node]
	}
}
