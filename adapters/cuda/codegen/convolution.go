package codegen

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/compile/convolve"
	"github.com/percept-vision/percept/core/graph"
)

// geometry describes a window that moves over one image to make another.
func geometry(window graph.Window, taps [2]int, image, result graph.Shape) constants {
	return constants{
		"H": image[1], "W": image[2], "C": image[3], "V": vectorWidth(image[3]),
		"OH": result[1], "OW": result[2], "KH": taps[0], "KW": taps[1],
		"StrideY": window.Stride[0], "StrideX": window.Stride[1],
		"DilationY": window.Dilation[0], "DilationX": window.Dilation[1],
		"PadY": window.Padding[0], "PadX": window.Padding[1],
	}
}

// sides sorts the tensors of an operation that unfolds an image, or folds one back.
func sides(name string, folds bool, step *compile.Step) (template string, image, unfolded graph.Shape) {
	if folds {
		return "fold" + name, step.Out[0].Shape, step.In[0].Shape
	}
	return "unfold" + name, step.In[0].Shape, step.Out[0].Shape
}

func patches(op convolve.Patches, step *compile.Step) Command {
	template, image, unfolded := sides("Patches", op.Folds, step)
	g := geometry(op.Window, op.Taps, image, unfolded)
	g["Threads"] = step.Out[0].Shape.Size() / g["V"]
	return instance(template, step, g)
}

func tiles(op convolve.Tiles, step *compile.Step) Command {
	template, image, _ := sides("Tiles", op.Folds, step)
	squares := op.Count
	if op.Folds {
		squares = [2]int{ceilDiv(image[1]+op.Padding[0], op.Step), ceilDiv(image[2]+op.Padding[1], op.Step)}
	}
	var body code
	body.line("const float m[%d][%d] = {", len(op.Matrix), len(op.Matrix[0]))
	for _, row := range op.Matrix {
		body.line("{%s},", strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.9e", row), "[]"), " ", "f, ")+"f")
	}
	body.line("};")
	return body.call(template, argsOf(step.In), argsOf(step.Out), constants{
		"H": image[1], "W": image[2], "C": image[3], "PadY": op.Padding[0], "PadX": op.Padding[1],
		"Points": len(op.Matrix), "Side": len(op.Matrix[0]), "Step": op.Step,
		"TilesY": op.Count[0], "TilesX": op.Count[1], "SquaresY": squares[0], "SquaresX": squares[1],
		"Threads": image[0] * squares[0] * squares[1] * image[3],
	}, "m")
}

func depthwise(op graph.Conv, step *compile.Step) []Command {
	image, kernel, result := graph.ConvTensors(op, step.In, step.Out[0])
	taps := [2]int(kernel.Shape[:2])
	if op.Makes == graph.ConvKernel {
		return correlate(geometry(op.Window, taps, image.Shape, result.Shape), image, result, kernel)
	}
	source, out, window, zoom, flipped := image, result, op.Window, [2]int{1, 1}, 0
	if op.Makes == graph.ConvImage {
		source, out, window.Stride, zoom, flipped = result, image, zoom, op.Stride, 1
		for axis := range 2 {
			window.Padding[axis] = op.Dilation[axis]*(taps[axis]-1) - op.Padding[axis]
		}
	}
	g := geometry(window, taps, source.Shape, out.Shape)
	g["ZoomY"], g["ZoomX"], g["Flipped"], g["Run"] = zoom[0], zoom[1], flipped, 1
	const longestRun = 5
	apart := ceilDiv(g["OW"], op.Dilation[1])
	if window.Stride[1] == 1 {
		g["Run"] = ceilDiv(apart, ceilDiv(apart, longestRun))
	}
	g["Runs"] = ceilDiv(apart, g["Run"]) * op.Dilation[1]
	g["Threads"] = out.Shape[0] * g["OH"] * g["Runs"] * g["C"] / g["V"]
	return []Command{new(code).call("filter", []Arg{argOf(source), argOf(kernel)}, []Arg{argOf(out)}, g)}
}

func correlate(g constants, image, result, kernel compile.Operand) []Command {
	// Enough threads to fill a large GPU, and no more partial sums than that takes.
	const wantedThreads = 1 << 17
	perSlice, size := g["KH"]*g["C"]/g["V"], kernel.Shape.Size()
	g["Rows"] = result.Shape[0] * result.Shape[1]
	g["Slice"] = ceilDiv(g["Rows"], ceilDiv(wantedThreads, perSlice))
	slices := ceilDiv(g["Rows"], g["Slice"])
	g["Threads"] = slices * perSlice
	parts := partial{
		Arg: Arg{compile.Place{Space: Scratch}, slices * size}, shape: graph.Shape{slices, size},
		out: kernel, outStrides: []int{0, 1}, fold: foldName(graph.Reduce{}),
	}
	return []Command{new(code).call("correlate", []Arg{argOf(image), argOf(result)}, []Arg{parts.Arg}, g), finish([]partial{parts})}
}
