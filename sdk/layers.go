package sdk

import (
	"cmp"
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// Each layer declares name.weight and name.bias in PyTorch's layout. Using a name again shares them.

// Conv sets out a convolution. Its padding is Dilation × (Kernel - 1) / 2, which keeps the image's
// size at stride 1. Every field but Out may be left at 0, which means 1.
type Conv struct {
	// Out is the number of output channels.
	Out    int
	Kernel int
	// KernelColumns is for a kernel that is not square. Kernel then counts its rows.
	KernelColumns            int
	Stride, Dilation, Groups int
	// Unpadded leaves the padding out, as when an image is cut into patches.
	Unpadded bool
	// NoBias leaves the bias out, as before a batch normalisation.
	NoBias bool
}

func (c Conv) window() (window graph.Window, rows, columns int) {
	rows, columns = cmp.Or(c.Kernel, 1), cmp.Or(c.KernelColumns, c.Kernel, 1)
	stride, dilation := cmp.Or(c.Stride, 1), cmp.Or(c.Dilation, 1)
	window = graph.Window{Stride: [2]int{stride, stride}, Dilation: [2]int{dilation, dilation}, Groups: cmp.Or(c.Groups, 1)}
	if !c.Unpadded {
		window.Padding = [2]int{dilation * (rows - 1) / 2, dilation * (columns - 1) / 2}
	}
	return window, rows, columns
}

// A parameter that nothing reads is no part of the model.
func (c Conv) biased(x, bias *Node) *Node {
	if c.NoBias {
		return x
	}
	return x.Add(bias)
}

// Conv is PyTorch's Conv2d.
func (n *Net) Conv(name string, x *Node, conv Conv) *Node {
	window, rows, columns := conv.window()
	weight, bias := n.Weights(name, conv.Out, conv.Out, Channels(x)/window.Groups, rows, columns)
	return conv.biased(x.Conv(weight, window), bias)
}

// ConvTransposed is PyTorch's ConvTranspose2d, with the output padding that makes the image
// Stride times as large.
func (n *Net) ConvTransposed(name string, x *Node, conv Conv) *Node {
	window, rows, columns := conv.window()
	weight, bias := n.Weights(name, conv.Out, Channels(x), conv.Out/window.Groups, rows, columns)
	height, width := plane(x)
	height, width = height*window.Stride[0], width*window.Stride[1]
	return conv.biased(x.ConvTransposed(weight, window, height, width), bias)
}

// Linear is PyTorch's Linear. It acts on the last axis.
func (n *Net) Linear(name string, x *Node, out int) *Node {
	weight, bias := n.Weights(name, out, out, Channels(x))
	return x.MatMulT(weight).Add(bias)
}

// Weights declares a weight of the given shape and a bias of length out, for a layer of your own.
func (n *Net) Weights(name string, out int, shape ...int) (weight, bias *Node) {
	weightInit, biasInit := n.Init(graph.Shape(shape).With(0, 1).Size())
	return n.Parameter(name+".weight", weightInit, shape...), n.Parameter(name+".bias", biasInit, out)
}

// StochasticDepth drops the whole of a residual branch for each sample with the given probability,
// and scales the other samples to keep the mean. It acts only in training.
func (n *Net) StochasticDepth(branch *Node, rate float64) *Node {
	if !n.Training || rate == 0 {
		return branch
	}
	samples := slices.Repeat([]int{1}, len(branch.Shape))
	samples[0] = n.Batch
	return branch.Mul(n.Full(1, samples...).Dropout(rate))
}

// Channels is the length of the last axis.
func Channels(x *Node) int { return x.Shape[len(x.Shape)-1] }

func plane(x *Node) (height, width int) {
	if len(x.Shape) != 4 {
		graph.Fail("an image has the axes [N, H, W, C], not %v", x.Shape)
	}
	return x.Shape[1], x.Shape[2]
}
