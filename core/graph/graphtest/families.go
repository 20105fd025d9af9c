package graphtest

import (
	"github.com/percept-vision/percept/core/graph"
)

// Families covers every operation, and the patterns that a compiler rewrites or fuses.
var Families = []Family{
	{"map", elementwise},
	{"reduce", reduce},
	{"normalize", normalize},
	{"layout", layout},
	{"matmul", matMul},
	{"solve", solve},
	{"max pool", maxPool},
	{"random", dropout},
	{"convolution", func(e *Example) *graph.Node { return e.convolve(e.anyConvolution()) }},
	{"depthwise convolution", func(e *Example) *graph.Node { return e.convolve(e.depthwiseConvolution()) }},
	{"plain convolution", func(e *Example) *graph.Node { return e.convolve(e.plainConvolution()) }},
	{"wide convolution", func(e *Example) *graph.Node { return e.convolve(e.wideConvolution()) }},
	{"chained convolutions", chainedConvolutions},
	{"network", network},
}

func elementwise(e *Example) *graph.Node {
	f, shape := graph.Func(e.seed%int(graph.FuncCount)), e.shape(e.between(1, 4), pick(e, 3000, 90000))
	args := []*graph.Node{e.operand(shape)}
	for len(args) < f.Arity() {
		args = append(args, e.operand(pick(e, shape, shape.Collapsed(e.someAxes(len(shape))...))))
	}
	e.random.Shuffle(len(args), func(i, j int) { args[i], args[j] = args[j], args[i] })
	if last := len(args) - 1; f == graph.Div || f == graph.Log || f == graph.Sqrt {
		args[last] = args[last].Mul(args[last]).Shift(0.5)
	}
	if f == graph.Detach {
		// Finite differences see through Detach, so it is given nothing that varies.
		e.Leaves = nil
		return args[0].Detach().Mul(e.operand(shape))
	}
	return args[0].Map(f, args[1:]...)
}

func reduce(e *Example) *graph.Node {
	x := e.operand(e.shape(e.between(1, 5), 8000))
	axes := e.someAxes(len(x.Shape))
	switch e.seed % 5 {
	case 0:
		return x.Max(axes...)
	case 1:
		return x.Mul(e.operand(x.Shape)).Sum(axes...)
	case 2:
		return x.LogSoftmax(axes[0])
	case 3:
		return x.Softmax(axes[0])
	}
	return x.Mean(axes...)
}

func normalize(e *Example) *graph.Node {
	shape := e.shape(e.between(2, 4), 8000)
	axes := e.someAxes(len(shape))
	// A mean far from zero catches a variance that cancels.
	x := e.operand(shape).Add(e.parameter(shape.Collapsed(e.someAxes(len(shape))...)...)).Abs().Shift(20)
	return x.Normalize(0.3, axes...).Mul(e.parameter(shape.Collapsed(e.someAxes(len(shape))...)...)).GELU()
}

func layout(e *Example) *graph.Node {
	x := e.operand(e.shape(e.between(2, 5), pick(e, 3000, 70000)))
	for range e.between(1, 2) {
		axis := e.random.IntN(len(x.Shape))
		switch e.random.IntN(5) {
		case 0:
			x = x.Permute(e.random.Perm(len(x.Shape))...)
		case 1:
			order := []int{0}
			for _, other := range e.random.Perm(len(x.Shape) - 1) {
				order = append(order, other+1)
			}
			x = x.Permute(order...)
		case 2:
			step := pick(e, 1, 2, 3)
			count := e.between(1, (x.Shape[axis]+step-1)/step)
			x = pick(e, x.Slice(axis, 0, count, step), x.Slice(axis, x.Shape[axis]-1, count, -step))
		case 3:
			x = x.Pad(axis, e.between(0, 2), e.between(1, 2))
		default:
			x = x.Concat(axis, e.operand(x.Shape.With(axis, e.length(3))), x)
		}
	}
	return x
}

func matMul(e *Example) *graph.Node {
	op := graph.MatMul{TransposeA: e.chance(), TransposeB: e.chance()}
	stack := e.shape(2, 3)[:e.between(0, 2)]
	sizes := []int{e.length(1000), e.length(70), e.length(20)}
	e.random.Shuffle(3, func(i, j int) { sizes[i], sizes[j] = sizes[j], sizes[i] })
	if len(stack) == 0 {
		sizes[e.random.IntN(2)] = e.batch
	}
	matrices := func(rows, columns int, transposed bool) *graph.Node {
		shape := stack.Clone()
		for axis := range shape {
			shape[axis] = pick(e, shape[axis], 1)
		}
		if transposed {
			rows, columns = columns, rows
		}
		return e.operand(append(shape, rows, columns))
	}
	return op.Of(matrices(sizes[0], sizes[1], op.TransposeA), matrices(sizes[1], sizes[2], op.TransposeB))
}

func maxPool(e *Example) *graph.Node {
	size := e.between(2, 3)
	x := e.input(e.batch, e.between(size, 9), e.between(size, 9), e.length(20))
	return x.MaxPool(size, e.between(1, 3), e.between(0, 1))
}

func dropout(e *Example) *graph.Node {
	x := e.input(e.shape(3, 3000)...)
	keys := make([]float32, 2*e.batch)
	graph.NoiseKeys(keys, uint64(e.seed), 1)
	for _, key := range keys {
		e.Values[graph.NoiseInput] = append(e.Values[graph.NoiseInput], float64(key))
	}
	return x.Dropout(0.25).Add(x.Dropout(0.25)).Add(e.graph.Uniform(x.Shape...))
}

// network wires operations at random, with shared tensors, work that couples the samples of a
// batch, and variables that are read before and after their update is known.
func network(e *Example) *graph.Node {
	shape := e.shape(3, 600)
	state, other := e.parameter(shape...), e.parameter(shape...)
	pool := []*graph.Node{e.input(shape...), e.input(shape...), state, other}
	for range e.between(4, 14) {
		x, y := pool[len(pool)-e.between(1, 2)], pick(e, pool...)
		axes := e.someAxes(3)
		pool = append(pool, pick(e,
			func() *graph.Node { return x.Add(y) },
			func() *graph.Node { return x.Mul(y.Sigmoid()) },
			func() *graph.Node { return x.Scale(0.5).Add(y).GELU() },
			func() *graph.Node { return x.Sub(y.Mean(axes...)) },
			func() *graph.Node { return x.Add(e.parameter(shape.Collapsed(axes...)...)).Normalize(0.5, axes...) },
			func() *graph.Node { return x.MatMulT(e.parameter(shape[2], shape[2]).Scale(1 / float64(shape[2]))) },
			func() *graph.Node { return x.Permute(2, 0, 1).Reshape(shape...) },
			func() *graph.Node { return x.Reshape(1, -1).Scale(-1).Reshape(shape...) },
			func() *graph.Node { return x.Add(e.graph.Full(0, shape...).Mul(y)).Scale(1) },
		)())
	}
	e.updates[Name(state)], e.updates[Name(other)] = pick(e, pool...), pick(e, pool...)
	return pool[len(pool)-1]
}
