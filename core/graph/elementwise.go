package graph

import (
	"errors"
	"fmt"
	"slices"
)

// Map applies a function to each element. Inputs have the result's rank, and are repeated along
// axes where they have length 1.
type Map struct{ Func Func }

// Check implements Op.
func (op Map) Check(in []Shape, out Shape) error {
	if op.Func < 0 || op.Func >= FuncCount {
		return fmt.Errorf("unknown function %d", int(op.Func))
	}
	for _, shape := range in {
		if !shape.BroadcastsTo(out) {
			return errors.New("the shapes do not broadcast")
		}
	}
	return checkArity(in, op.Func.Arity())
}

// Split implements Op.
func (Map) Split(in []Shape, out Shape, n int) *Split { return SplitBroadcast(in, out, n) }

// Reference implements Definition.
func (op Map) Reference(in []Array, out Array) {
	var args [3][]float64
	for i := range args {
		args[i] = broadcast(in[i%len(in)], out.Shape)
	}
	for i := range out.Data {
		out.Data[i] = op.Func.Eval(args[0][i], args[1][i], args[2][i])
	}
}

func broadcast(x Array, shape Shape) []float64 {
	if x.Shape.Equal(shape) {
		return x.Data
	}
	data, strides := make([]float64, shape.Size()), x.Shape.Strides()
	for i := range data {
		data[i] = x.Data[shape.Offset(i, strides)]
	}
	return data
}

// Derive implements Definition.
func (op Map) Derive(node, grad *Node) []*Node {
	grads := funcs[op.Func].derive(node.Inputs, node, grad)
	for i, input := range node.Inputs {
		grads[i] = grads[i].SumTo(input.Shape)
	}
	return grads
}

// Map applies f to the node and the others. Shapes broadcast as in NumPy.
func (n *Node) Map(f Func, others ...*Node) *Node {
	inputs := append([]*Node{n}, others...)
	rank := 0
	for _, input := range inputs {
		rank = max(rank, len(input.Shape))
	}
	shape := make(Shape, rank)
	for i, input := range inputs {
		inputs[i] = input.withRank(rank)
		for axis, length := range inputs[i].Shape {
			shape[axis] = max(shape[axis], length)
		}
	}
	return n.graph.Apply(Map{f}, shape, inputs...)
}

func (n *Node) withRank(rank int) *Node {
	return n.Reshape(append(slices.Repeat(Shape{1}, max(0, rank-len(n.Shape))), n.Shape...)...)
}

// Broadcast repeats the node along axes of length 1.
func (n *Node) Broadcast(shape ...int) *Node {
	if n = n.withRank(len(shape)); n.Shape.Equal(shape) {
		return n
	}
	return n.graph.Apply(Map{Identity}, shape, n)
}

// Add returns n + other.
func (n *Node) Add(other *Node) *Node { return n.Map(Add, other) }

// Sub returns n - other.
func (n *Node) Sub(other *Node) *Node { return n.Map(Sub, other) }

// Mul returns n × other.
func (n *Node) Mul(other *Node) *Node { return n.Map(Mul, other) }

// Div returns n / other.
func (n *Node) Div(other *Node) *Node { return n.Map(Div, other) }

// Greater returns 1 where n > other, and 0 elsewhere.
func (n *Node) Greater(other *Node) *Node { return n.Map(Greater, other) }

// Equal returns 1 where n = other, and 0 elsewhere.
func (n *Node) Equal(other *Node) *Node { return n.Map(Equal, other) }

// Scale returns n × factor.
func (n *Node) Scale(factor float64) *Node { return n.Mul(n.graph.Scalar(factor)) }

// Shift returns n + amount.
func (n *Node) Shift(amount float64) *Node { return n.Add(n.graph.Scalar(amount)) }

// Complement returns 1 - n.
func (n *Node) Complement() *Node { return n.graph.Scalar(1).Sub(n) }

// Clamp limits n to [low, high]. The gradient passes at the limits themselves, as in PyTorch.
func (n *Node) Clamp(low, high float64) *Node {
	return n.graph.Scalar(high).Map(Minimum, n.graph.Scalar(low).Map(Maximum, n))
}

// ReLU returns max(n, 0).
func (n *Node) ReLU() *Node { return n.Map(Maximum, n.graph.Scalar(0)) }

// GELU returns n Φ(n), with the exact Gaussian Φ.
func (n *Node) GELU() *Node { return n.Map(GELU) }

// Sigmoid returns 1 / (1 + exp(-n)).
func (n *Node) Sigmoid() *Node { return n.Map(Sigmoid) }

// Exp returns the exponential.
func (n *Node) Exp() *Node { return n.Map(Exp) }

// Log returns the natural logarithm.
func (n *Node) Log() *Node { return n.Map(Log) }

// Sqrt returns the square root.
func (n *Node) Sqrt() *Node { return n.Map(Sqrt) }

// Abs returns the magnitude.
func (n *Node) Abs() *Node { return n.Map(Abs) }

// Floor rounds down to a whole number.
func (n *Node) Floor() *Node { return n.Map(Floor) }

// Detach returns n's value and stops its gradient.
func (n *Node) Detach() *Node { return n.Map(Detach) }
