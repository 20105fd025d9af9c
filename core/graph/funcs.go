package graph

import "math"

// Func is a function of one to three numbers. Plugins send these values, so they never change.
type Func int

// The functions of Map.
const (
	Identity Func = iota
	Detach
	Add
	Sub
	Mul
	Div
	MulAdd // a×b + c
	Maximum
	Minimum
	Greater
	Equal
	Abs
	Sqrt
	Exp
	Log
	Sigmoid
	GELU
	GELUGrad // GELU's slope at a, times b
	Floor
	Mask // a where b > 0, and 0 elsewhere even if a is not finite
	FuncCount
)

type funcDefinition struct {
	name  string
	arity int
	eval  func(a, b, c float64) float64
	// derive is given the inputs x, the result y and its gradient g. It is nil for no gradient.
	derive func(x []*Node, y, g *Node) []*Node
}

var funcs [FuncCount]funcDefinition

// The derivatives refer back to the table, so it cannot be a plain initialiser.
func init() {
	first := func(a, _, _ float64) float64 { return a }
	unary := func(f func(float64) float64) func(a, b, c float64) float64 {
		return func(a, _, _ float64) float64 { return f(a) }
	}
	funcs = [FuncCount]funcDefinition{
		Identity: {"identity", 1, first, func(_ []*Node, _, g *Node) []*Node { return []*Node{g} }},
		Detach:   {"detach", 1, first, nil},
		Add: {"add", 2, func(a, b, _ float64) float64 { return a + b },
			func(_ []*Node, _, g *Node) []*Node { return []*Node{g, g} }},
		Sub: {"sub", 2, func(a, b, _ float64) float64 { return a - b },
			func(_ []*Node, _, g *Node) []*Node { return []*Node{g, g.Scale(-1)} }},
		Mul: {"mul", 2, func(a, b, _ float64) float64 { return a * b },
			func(x []*Node, _, g *Node) []*Node { return []*Node{g.Mul(x[1]), g.Mul(x[0])} }},
		Div: {"div", 2, func(a, b, _ float64) float64 { return a / b },
			func(x []*Node, y, g *Node) []*Node { return []*Node{g.Div(x[1]), g.Div(x[1]).Mul(y).Scale(-1)} }},
		MulAdd: {"muladd", 3, func(a, b, c float64) float64 { return a*b + c },
			func(x []*Node, _, g *Node) []*Node { return []*Node{g.Mul(x[1]), g.Mul(x[0]), g} }},
		Maximum: {"maximum", 2, func(a, b, _ float64) float64 { return max(a, b) },
			func(x []*Node, _, g *Node) []*Node { return route(g, x[0].Greater(x[1])) }},
		Minimum: {"minimum", 2, func(a, b, _ float64) float64 { return min(a, b) },
			func(x []*Node, _, g *Node) []*Node { return route(g, x[1].Greater(x[0])) }},
		Greater: {"greater", 2, func(a, b, _ float64) float64 { return indicator(a > b) }, nil},
		Equal:   {"equal", 2, func(a, b, _ float64) float64 { return indicator(a == b) }, nil},
		Floor:   {"floor", 1, unary(math.Floor), nil},
		Mask: {"mask", 2, mask, func(x []*Node, _, g *Node) []*Node {
			return []*Node{g.Map(Mask, x[1]), g.graph.Full(0, x[1].Shape...)}
		}},
		Abs: {"abs", 1, unary(math.Abs), func(x []*Node, _, g *Node) []*Node {
			zero := g.graph.Scalar(0)
			return []*Node{g.Mul(x[0].Greater(zero).Sub(zero.Greater(x[0])))}
		}},
		Sqrt: {"sqrt", 1, unary(math.Sqrt), func(_ []*Node, y, g *Node) []*Node { return []*Node{g.Div(y).Scale(0.5)} }},
		Exp:  {"exp", 1, unary(math.Exp), func(_ []*Node, y, g *Node) []*Node { return []*Node{g.Mul(y)} }},
		Log:  {"log", 1, unary(math.Log), func(x []*Node, _, g *Node) []*Node { return []*Node{g.Div(x[0])} }},
		Sigmoid: {"sigmoid", 1, func(a, _, _ float64) float64 { return 1 / (1 + math.Exp(-a)) },
			func(_ []*Node, y, g *Node) []*Node { return []*Node{g.Mul(y).Mul(y.Complement())} }},
		GELU: {"gelu", 1, func(a, _, _ float64) float64 { return a * gaussianMass(a) },
			func(x []*Node, _, g *Node) []*Node { return []*Node{x[0].Map(GELUGrad, g)} }},
		GELUGrad: {"gelu-grad", 2, func(a, b, _ float64) float64 { return b * (gaussianMass(a) + a*gaussianPeak*math.Exp(-a*a/2)) },
			func(x []*Node, _, g *Node) []*Node {
				square := x[0].Mul(x[0])
				curvature := square.Scale(-0.5).Exp().Mul(square.Shift(-2)).Scale(-gaussianPeak)
				return []*Node{g.Mul(x[1]).Mul(curvature), x[0].Map(GELUGrad, g)}
			}},
	}
}

func (f Func) String() string { return funcs[f].name }

// Arity is the number of the function's arguments.
func (f Func) Arity() int { return funcs[f].arity }

// Eval computes the function, ignoring arguments beyond its arity.
func (f Func) Eval(a, b, c float64) float64 { return funcs[f].eval(a, b, c) }

// route sends the gradient to the first input where it won, and otherwise to the second.
// A product would give the loser NaN for an infinite gradient, as in the root of a ReLU.
func route(grad, firstWon *Node) []*Node {
	return []*Node{grad.Map(Mask, firstWon), grad.Map(Mask, firstWon.Complement())}
}

func mask(a, b, _ float64) float64 {
	if b > 0 {
		return a
	}
	return 0
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

const gaussianPeak = 1 / (math.Sqrt2 * math.SqrtPi)

func gaussianMass(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
