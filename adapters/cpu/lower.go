package cpu

import (
	"slices"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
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
		return l.convolve(op, old, in)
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

// linear is a chain of linear operations, which can also run backwards as its adjoint.
type linear struct {
	shapes             []graph.Shape
	forwards, adjoints []graph.Op
}

func startingAt(shape graph.Shape) linear { return linear{shapes: []graph.Shape{shape}} }

func (m linear) shape() graph.Shape { return m.shapes[len(m.shapes)-1] }

func (m linear) then(forward, adjoint graph.Op, shape ...int) linear {
	return linear{
		append(slices.Clip(m.shapes), shape),
		append(slices.Clip(m.forwards), forward),
		append(slices.Clip(m.adjoints), adjoint),
	}
}

func (m linear) reshape(shape ...int) linear {
	return m.then(graph.Reshape{}, graph.Reshape{}, shape...)
}

func (m linear) view(view graph.Gather, shape graph.Shape) linear {
	if view.IsReshape(m.shape(), shape) {
		return m.reshape(shape...)
	}
	return m.then(view, graph.Scatter(view), shape...)
}

func (m linear) permute(order ...int) linear { return m.view(m.shape().Permuted(order...)) }

func (m linear) forward(x *graph.Node) *graph.Node {
	for i, op := range m.forwards {
		x = x.Graph().Apply(op, m.shapes[i+1], x)
	}
	return x
}

func (m linear) adjoint(x *graph.Node) *graph.Node {
	for i, op := range slices.Backward(m.adjoints) {
		x = x.Graph().Apply(op, m.shapes[i], x)
	}
	return x
}
