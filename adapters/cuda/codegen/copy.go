package codegen

import (
	"slices"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// view is a tensor seen through strides, from an offset.
type view struct {
	tensor Arg
	graph.Gather
}

func whole(operand compile.Operand) view {
	return view{argOf(operand), graph.Gather{Strides: operand.Shape.Strides()}}
}

func gather(op graph.Gather, step *compile.Step) Command {
	return move(step.Out[0].Shape, whole(step.Out[0]), view{argOf(step.In[0]), op})
}

// scatter writes each input to its place in the output, and zeros to whatever is left.
func scatter(places []graph.Scatter, step *compile.Step) (commands []Command) {
	out := argOf(step.Out[0])
	gaps := out.Size
	for i, in := range step.In {
		commands = append(commands, move(in.Shape, view{out, graph.Gather(places[i])}, whole(in)))
		gaps -= in.Shape.Size()
	}
	if gaps > 0 {
		return slices.Insert(commands, 0, Command{Label: "zero", Args: []Arg{out}})
	}
	return commands
}

func move(shape graph.Shape, to, from view) Command {
	nest := compile.CopyNest(shape, to.Strides, from.Strides)
	outer, last := nest.SplitLast(2)
	width := vectorWidth(last.Length)
	for tensor, v := range []view{to, from} {
		width = min(width, vectorWidth(v.Offset), vectorWidth(v.tensor.SampleStride))
		for _, axis := range outer {
			width = min(width, vectorWidth(axis.Strides[tensor]))
		}
		if last.Strides[tensor] != 1 {
			width = 1
		}
	}
	var body code
	body.line("if (threadNumber() >= %d) return;", shape.Size()/width)
	body.line("const int i = threadNumber() * %d;", width)
	body.line("store<%d>(out0 + (%d + %s), load<%[1]d>(in0 + (%[4]d + %s)));",
		width, to.Offset, offsetText(nest, "i", 0), from.Offset, offsetText(nest, "i", 1))
	return body.launch("copy", []Arg{from.tensor}, []Arg{to.tensor}, blocksFor(shape.Size()/width), blockThreads)
}
