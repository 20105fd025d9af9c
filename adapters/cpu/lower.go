package cpu

import (
	"slices"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile/convolve"
	"github.com/percept-vision/percept/core/graph"
)

// lowering rewrites convolutions and matrix products into the operations that have kernels here.
type lowering struct {
	kernels *kernels.Set
	varies  map[*graph.Node]bool
}

func newLowering(k *kernels.Set) *lowering {
	return &lowering{kernels: k, varies: map[*graph.Node]bool{}}
}

func (l *lowering) rule(_ *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
	switch op := old.Op.(type) {
	case graph.MatMul:
		return l.multiply(op, old.Shape, in[0], in[1])
	case graph.Conv:
		return convolve.Lower(old, in, func(p convolve.Product, shape graph.Shape, a, b *graph.Node) *graph.Node {
			return l.multiply(p.MatMul, shape, a, b)
		})
	}
	return nil
}

// multiply packs weights in a step of their own, which runs once for all samples.
func (l *lowering) multiply(op graph.MatMul, shape graph.Shape, a, b *graph.Node) *graph.Node {
	g := a.Graph()
	if op.TransposeA || !l.readsInput(a) || l.readsInput(b) {
		return g.Apply(op, shape, a, b)
	}
	pack := packPanels{transposed: op.TransposeB}
	p := pack.panels(l.kernels, b.Shape)
	return g.Apply(product{packed: true}, shape, a, g.Apply(pack, b.Shape.With(-2, p.depth).With(-1, p.paddedWidth()), b))
}

func (l *lowering) readsInput(node *graph.Node) bool {
	varies, known := l.varies[node]
	if !known {
		_, varies = node.Op.(graph.Input)
		varies = varies || slices.ContainsFunc(node.Inputs, l.readsInput)
		l.varies[node] = varies
	}
	return varies
}
