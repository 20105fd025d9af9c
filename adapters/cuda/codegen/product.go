package codegen

import (
	"slices"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/compile/convolve"
	"github.com/percept-vision/percept/core/graph"
)

// The tensors of a product, in the order of its arguments.
const (
	A = iota
	B
	C
)

// Product is Batch products of row-major matrices, C = A × B, of sizes M × K and K × N.
type Product struct {
	graph.MatMul
	M, K, N, Batch int
	// Pitch is the distance between a matrix's rows as stored, and Stride that between matrices.
	Pitch, Stride [3]int
	// Adds keeps what is in C. Exact forbids TF32.
	Adds, Exact bool
}

// products needs one call for all that a model usually does. Otherwise it repeats the call.
func products(op convolve.Product, step *compile.Step) []Command {
	p := Product{MatMul: op.MatMul, Batch: 1, Exact: op.Tiled}
	p.M, p.K, p.N = op.Sizes(step.In[A].Shape, step.In[B].Shape)
	weights := B
	if op.TransposeA {
		weights = C
	}
	var strides [][]int
	for i, operand := range step.Operands() {
		shape, own := operand.Shape, operand.Shape.Strides()
		p.Pitch[i] = shape[len(shape)-1]
		if op.Tiled && i != weights {
			// An image's points lie within each tile, and so within each row. The weights are one tile.
			own[2], p.Pitch[i] = shape[4], shape[2]*shape[4]
		}
		strides = append(strides, own)
	}
	var stacked, summed compile.Nest
	for _, axis := range slices.Backward(compile.NewNest(op.Stack(step.In[A].Shape, step.In[B].Shape), strides...).Merged()) {
		switch s := [3]int(axis.Strides); {
		case !p.TransposeA && s == [3]int{p.M * p.Pitch[A], 0, p.M * p.Pitch[C]}:
			p.M *= axis.Length
		case p.TransposeA && !p.TransposeB && s == [3]int{p.K * p.Pitch[A], p.K * p.Pitch[B], 0}:
			p.K *= axis.Length
		case s[C] == 0:
			summed = append(summed, axis)
		case p.Batch == 1:
			p.Batch, p.Stride = axis.Length, s
		default:
			stacked = append(stacked, axis)
		}
	}
	var commands []Command
	for matrix := range stacked.Count() {
		for term := range summed.Count() {
			call, args := p, argsOf(step.Operands())
			call.Adds = term > 0 || step.Out[0].Summed
			for i, arg := range args {
				args[i] = arg.from(stacked.Offset(matrix, i) + summed.Offset(term, i))
			}
			commands = append(commands, Command{Label: "product", Product: &call, Args: args})
		}
	}
	return commands
}
