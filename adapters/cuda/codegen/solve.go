package codegen

import "github.com/percept-vision/percept/core/compile"

// solve runs as many problems at once as fit in a bounded scratch space.
func solve(step *compile.Step) Command {
	const mostScratch = 1 << 27
	matrices, out := step.In[0].Shape, step.Out[0].Shape
	each := out[2] * (out[2] + out[1])
	blocks := min(out[0], max(1, mostScratch/each))
	work := Arg{compile.Place{Space: Scratch}, blocks * each}
	return new(code).call("solve", argsOf(step.In), append(argsOf(step.Out), work), constants{
		"Threads": blocks * blockThreads, "Matrices": matrices[0], "Side": matrices[1], "Problems": out[0], "Rights": out[1], "K": out[2],
	}, "out1")
}
