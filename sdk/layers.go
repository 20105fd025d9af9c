package sdk

import (
	"cmp"
	"math"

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
}

func (c Conv) window() (window graph.Window, rows, columns int) {
	rows, columns = cmp.Or(c.Kernel, 1), cmp.Or(c.KernelColumns, c.Kernel, 1)
	stride, dilation := cmp.Or(c.Stride, 1), cmp.Or(c.Dilation, 1)
	return graph.Window{
		Stride:   [2]int{stride, stride},
		Dilation: [2]int{dilation, dilation},
		Padding:  [2]int{dilation * (rows - 1) / 2, dilation * (columns - 1) / 2},
		Groups:   cmp.Or(c.Groups, 1),
	}, rows, columns
}

// Conv is PyTorch's Conv2d.
func (n *Net) Conv(name string, x *Node, conv Conv) *Node {
	window, rows, columns := conv.window()
	weight, bias := n.Weights(name, conv.Out, conv.Out, Channels(x)/window.Groups, rows, columns)
	return x.Conv(weight, window).Add(bias)
}

// ConvTransposed is PyTorch's ConvTranspose2d, with the output padding that makes the image
// Stride times as large.
func (n *Net) ConvTransposed(name string, x *Node, conv Conv) *Node {
	window, rows, columns := conv.window()
	weight, bias := n.Weights(name, conv.Out, Channels(x), conv.Out/window.Groups, rows, columns)
	height, width := plane(x)
	return x.ConvTransposed(weight, window, height*window.Stride[0], width*window.Stride[1]).Add(bias)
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

// ChannelNorm is PyTorch's LayerNorm over the last axis.
func (n *Net) ChannelNorm(name string, x *Node, epsilon float64) *Node {
	return n.affine(name, x.Normalize(epsilon, -1), Channels(x))
}

// PlaneNorm is PyTorch's LayerNorm over each channel's flattened plane: it has a gain and a bias
// for each pixel.
func (n *Net) PlaneNorm(name string, x *Node, epsilon float64) *Node {
	height, width := plane(x)
	return n.affine(name, x.Normalize(epsilon, 1, 2), 1, height, width, 1)
}

func (n *Net) affine(name string, x *Node, shape ...int) *Node {
	size := graph.Shape(shape).Size()
	gain, bias := n.Parameter(name+".weight", graph.Fill(1), size), n.Parameter(name+".bias", graph.Fill(0), size)
	return x.Mul(gain.Reshape(shape...)).Add(bias.Reshape(shape...))
}

// Channels is the length of the last axis.
func Channels(x *Node) int { return x.Shape[len(x.Shape)-1] }

func plane(x *Node) (height, width int) {
	if len(x.Shape) != 4 {
		graph.Fail("an image has the axes [N, H, W, C], not %v", x.Shape)
	}
	return x.Shape[1], x.Shape[2]
}

func pyTorchInit(fanIn int) (weight, bias graph.Init) {
	init := graph.Uniform(1 / math.Sqrt(float64(fanIn)))
	return init, init
}
