package pidinet

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// network builds PiDiNet for a checkpoint.
type network struct {
	*graph.Graph
	tensors map[string]ports.Array
	// folded gets the values of the graph's variables.
	folded map[string][]float32
}

// edges turns RGB levels [N, H, W, 3], from 0 to 255, into edge probabilities [N, H, W, 1].
func (n network) edges(levels *sdk.Node) *sdk.Node {
	input := sdk.ImageNet(levels.Shape[1])
	x := levels.Scale(1.0 / 255).Sub(n.Constant(input.Mean, 3)).Div(n.Constant(input.Deviation, 3))
	x = convolve(x, n.kernel("init_block", central, n.outputs("init_block"), 3), 1)
	var sides []*sdk.Node
	for stage, widening := range []int{1, 2, 2, 1} {
		kinds := []kind{central, angular, radial, plain}
		if stage == 0 {
			kinds = kinds[1:]
		}
		for i, kind := range kinds {
			name, skip := fmt.Sprintf("block%d_%d", stage+1, i+1), x
			if stage > 0 && i == 0 {
				x = x.MaxPool(2, 2, 0)
				skip = n.affine(name+".shortcut", x, widening*sdk.Channels(x))
			}
			filtered := convolve(x, n.kernel(name+".conv1", kind, sdk.Channels(x), 1), 1)
			x = skip.Add(n.mix(name+".conv2", filtered.ReLU(), sdk.Channels(skip)))
		}
		sides = append(sides, enlarge(n.side(stage, x), levels.Shape[1], levels.Shape[2]))
	}
	return n.affine("classifier", sides[0].Concat(3, sides[1:]...), 1).Sigmoid()
}

// side gives one stage's edge logits.
func (n network) side(stage int, x *sdk.Node) *sdk.Node {
	name := func(module, layer string) string { return fmt.Sprintf("%s.%d.%s", module, stage, layer) }
	width := n.outputs(name("dilations", "conv1"))
	narrow, context := n.affine(name("dilations", "conv1"), x.ReLU(), width), n.Scalar(0)
	for i, dilation := range []int{5, 7, 9, 11} {
		context = context.Add(convolve(narrow, n.kernel(name("dilations", fmt.Sprint("conv2_", i+1)), plain, width, width), dilation))
	}
	const gateWidth = 4
	gate := convolve(n.affine(name("attentions", "conv1"), context.ReLU(), gateWidth), n.kernel(name("attentions", "conv2"), plain, 1, gateWidth), 1)
	return n.affine(name("conv_reduces", "conv"), context.Mul(gate.Sigmoid()), 1)
}

// convolve keeps the image's size. A kernel that reads fewer channels than there are is grouped.
func convolve(x, kernel *sdk.Node, dilation int) *sdk.Node {
	padding := dilation * (kernel.Shape[2] - 1) / 2
	return x.Conv(kernel, graph.Window{
		Stride: [2]int{1, 1}, Dilation: [2]int{dilation, dilation}, Padding: [2]int{padding, padding}, Groups: sdk.Channels(x) / kernel.Shape[1],
	})
}

// mix is a 1 × 1 convolution, and affine one with a bias.
func (n network) mix(layer string, x *sdk.Node, out int) *sdk.Node {
	return convolve(x, n.variable(layer+".weight", out, sdk.Channels(x), 1, 1), 1)
}

func (n network) affine(layer string, x *sdk.Node, out int) *sdk.Node {
	return n.mix(layer, x, out).Add(n.variable(layer+".bias", out))
}

func (n network) kernel(layer string, kind kind, out, in int) *sdk.Node {
	name := layer + ".weight"
	for taps := range slices.Chunk(n.values(name, out, in, 3, 3), 9) {
		n.folded[name] = append(n.folded[name], kind.fold([9]float32(taps))...)
	}
	return n.Buffer(name, graph.Init{}, out, in, kind.side, kind.side)
}

func (n network) variable(name string, shape ...int) *sdk.Node {
	n.folded[name] = n.values(name, shape...)
	return n.Buffer(name, graph.Init{}, shape...)
}

// outputs reads a layer's width, in which the published sizes of the model differ.
func (n network) outputs(layer string) int {
	shape := n.tensors[layer+".weight"].Shape
	if len(shape) != 4 || shape[0] < 1 {
		graph.Fail("it has no convolution %s.weight", layer)
	}
	return shape[0]
}

func (n network) values(name string, shape ...int) []float32 {
	tensor, ok := n.tensors[name]
	switch {
	case !ok:
		graph.Fail("it has no tensor %s", name)
	case !slices.Equal(tensor.Shape, shape):
		graph.Fail("%s has the shape %v, not %v", name, tensor.Shape, shape)
	case !tensor.Finite():
		graph.Fail("%s is not finite", name)
	}
	return tensor.Values
}

// enlarge is PyTorch's bilinear interpolation, with half-pixel centres, of one channel.
func enlarge(x *sdk.Node, height, width int) *sdk.Node {
	batch, rows, columns := x.Shape[0], x.Shape[1], x.Shape[2]
	if rows == height && columns == width {
		return x
	}
	tents := func(from, to int) *sdk.Node {
		weights := make([]float64, to*from)
		for i := range weights {
			source := min(max((float64(i/from)+0.5)*float64(from)/float64(to)-0.5, 0), float64(from-1))
			weights[i] = max(0, 1-math.Abs(source-float64(i%from)))
		}
		return x.Graph().Constant(weights, to, from)
	}
	return tents(rows, height).MatMul(x.Reshape(batch, rows, columns).MatMulT(tents(columns, width))).Reshape(batch, height, width, 1)
}
