package convolve

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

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
