package graph

import (
	"errors"
	"math"
)

// Reduce sums its input along the axes where the result has length 1, or takes the largest.
type Reduce struct{ Max bool }

// Check implements Op.
func (Reduce) Check(in []Shape, out Shape) error {
	if len(in) != 1 || !out.BroadcastsTo(in[0]) {
		return errors.New("the result must be one input's shape, with some axes of length 1")
	}
	return nil
}

// Split implements Op.
func (op Reduce) Split(in []Shape, out Shape, n int) *Split {
	if op.Max {
		return SplitAll(in, out, n)
	}
	return SplitBroadcast(in, out, n)
}

// Combiner returns the function that joins two elements, and the value that it leaves unchanged.
func (op Reduce) Combiner() (f Func, neutral float64) {
	if op.Max {
		return Maximum, math.Inf(-1)
	}
	return Add, 0
}

// Reference implements Definition.
func (op Reduce) Reference(in []Array, out Array) {
	combine, neutral := op.Combiner()
	for i := range out.Data {
		out.Data[i] = neutral
	}
	strides := out.Shape.Strides()
	for i, value := range in[0].Data {
		at := in[0].Shape.Offset(i, strides)
		out.Data[at] = combine.Eval(out.Data[at], value, 0)
	}
}

// Derive implements Definition. Equal maxima share the gradient, as in PyTorch's amax.
func (op Reduce) Derive(node, grad *Node) []*Node {
	x := node.Inputs[0]
	if !op.Max {
		return []*Node{grad.Broadcast(x.Shape...)}
	}
	winners := x.Equal(node)
	return []*Node{winners.Mul(grad.Div(winners.SumTo(node.Shape)))}
}

// SumTo sums along the axes where shape has length 1. It undoes a broadcast.
func (n *Node) SumTo(shape Shape) *Node { return n.reduce(Reduce{}, shape) }

// Sum adds along the axes, which stay with length 1.
func (n *Node) Sum(axes ...int) *Node { return n.SumTo(n.Shape.Collapsed(axes...)) }

// Max takes the largest along the axes, which stay with length 1.
func (n *Node) Max(axes ...int) *Node { return n.reduce(Reduce{Max: true}, n.Shape.Collapsed(axes...)) }

// Mean averages along the axes, which stay with length 1.
func (n *Node) Mean(axes ...int) *Node { return n.meanTo(n.Shape.Collapsed(axes...)) }

func (n *Node) meanTo(shape Shape) *Node {
	return n.SumTo(shape).Scale(float64(shape.Size()) / float64(n.Shape.Size()))
}

// MeanAll averages every element into shape [1].
func (n *Node) MeanAll() *Node {
	return n.Reshape(n.Shape[0], -1).Mean(0, 1).Reshape(1)
}

// LogSoftmax returns the logarithms of probabilities along an axis.
func (n *Node) LogSoftmax(axis int) *Node {
	shifted := n.Sub(n.Max(axis).Detach())
	return shifted.Sub(shifted.Exp().Sum(axis).Log())
}

// Softmax returns probabilities along an axis.
func (n *Node) Softmax(axis int) *Node {
	weights := n.Sub(n.Max(axis).Detach()).Exp()
	return weights.Div(weights.Sum(axis))
}

func (n *Node) reduce(op Reduce, shape Shape) *Node {
	if n.Shape.Equal(shape) {
		return n
	}
	return n.graph.Apply(op, shape, n)
}
