// Package convolve rewrites a convolution and its two derivatives as matrix products and three
// simpler operations, for which each device has kernels: Patches, Tiles and Depthwise.
package convolve

import (
	"github.com/percept-vision/percept/core/graph"
)

// fewChannels fill a cache line, or a processor's widest vector.
const fewChannels = 16

// convolution is the geometry of a Conv, whichever tensor it makes.
type convolution struct {
	graph.Window
	image, kernel, result graph.Shape
}

// factoring writes a convolution as linear maps of its three tensors to stacks of matrices
// I, K and R with R = I × Kᵀ. The two derivatives follow from the adjoints of the same maps.
type factoring struct{ image, kernel, result linear }

func geometryOf(node *graph.Node) convolution {
	op := node.Op.(graph.Conv)
	c := convolution{Window: op.Window}
	c.image, c.kernel, c.result = graph.ConvTensors(op, node.InputShapes(), node.Shape)
	return c
}

// Lower returns what stands for a Conv node, whose inputs have been rewritten already.
func (l *Lowering) Lower(old *graph.Node, in []*graph.Node) *graph.Node {
	op, c := old.Op.(graph.Conv), geometryOf(old)
	image, kernel, result := graph.ConvTensors(op, in, nil)
	if c.isDepthwise() || c.isNarrow() {
		return c.asDepthwise(op.Makes, image, kernel, result)
	}
	var f factoring
	m := l.cheapest(c)
	if m.step > 0 {
		f = c.winograd(m)
	} else {
		f = c.direct(m, l.learnt[c.key()])
	}
	multiply := func(op graph.MatMul, made linear, a, b *graph.Node) *graph.Node {
		return made.adjoint(l.multiply(Product{op, m.step > 0, m.pooled}, made.shape(), a, b))
	}
	switch op.Makes {
	case graph.ConvImage:
		return multiply(graph.MatMul{}, f.image, f.result.forward(result), f.kernel.forward(kernel))
	case graph.ConvKernel:
		return multiply(graph.MatMul{TransposeA: true}, f.kernel, f.result.forward(result), f.image.forward(image))
	default:
		return multiply(graph.MatMul{TransposeB: true}, f.result, f.image.forward(image), f.kernel.forward(kernel))
	}
}

func (c convolution) isDepthwise() bool { return c.kernel[1] == 1 && c.kernel[0] == c.Groups }

// isNarrow finds a convolution of a few channels into one, which is too thin for a matrix product.
func (c convolution) isNarrow() bool {
	return c.kernel[0] == 1 && c.image[3] < fewChannels && fewChannels%c.image[3] == 0
}

// asDepthwise filters each channel alone. A narrow convolution then sums the channels.
func (c convolution) asDepthwise(makes graph.ConvTensor, image, kernel, result *graph.Node) *graph.Node {
	op, channels := Depthwise{graph.Conv{Window: c.Window, Makes: makes}}, c.image[3]
	taps := startingAt(c.kernel).reshape(channels, c.kernel[2], c.kernel[3]).permute(1, 2, 0)
	filtered := c.result.With(3, channels)
	switch makes {
	case graph.ConvImage:
		return result.Graph().Apply(op, c.image, taps.forward(kernel), result.Broadcast(filtered...))
	case graph.ConvKernel:
		return taps.adjoint(image.Graph().Apply(op, taps.shape(), image, result.Broadcast(filtered...)))
	default:
		return image.Graph().Apply(op, filtered, image, taps.forward(kernel)).SumTo(c.result)
	}
}

func (c convolution) direct(how method, learnt bool) factoring {
	batch, groups, outputs, depth := c.image[0], c.Groups, c.kernel[0]/c.Groups, c.kernel[1]
	f := factoring{
		image:  byGroups(c.image, groups),
		kernel: startingAt(c.kernel).reshape(groups, outputs, depth, c.kernel[2], c.kernel[3]),
		result: byGroups(c.result, groups),
	}
	window := Patches{Window: c.Window, Taps: [2]int(c.kernel[2:])}
	taps := c.kernel[2:].Size()
	// Patches and kernel order their elements differently. A kernel that changes in each step keeps its order if it is the larger.
	keepsOrder := learnt && c.result[:3].Size() < outputs
	if c.Stride == [2]int{1, 1} && taps > 1 && 2*outputs <= depth && !keepsOrder {
		// The result is the thinner tensor, so it is the one to repeat for each tap.
		for axis := range 2 {
			window.Dilation[axis], window.Padding[axis] = -c.Dilation[axis], -c.Padding[axis]
		}
		f.result = window.unfold(f.result, c.image[1], c.image[2])
		f.kernel = f.kernel.permute(0, 3, 4, 1, 2).reshape(1, groups, taps*outputs, depth)
	} else {
		if taps > 1 || c.Stride != [2]int{1, 1} || c.Padding != [2]int{} {
			f.image = window.unfold(f.image, c.result[1], c.result[2])
		}
		if patches := f.image.shape(); keepsOrder {
			f.image = f.image.reshape(patches[0], patches[1]*patches[2], taps, depth).permute(0, 1, 3, 2).reshape(patches...)
		} else {
			f.kernel = f.kernel.permute(0, 1, 3, 4, 2)
		}
		f.kernel = f.kernel.reshape(1, groups, outputs, taps*depth)
	}
	stack := c.matricesInBatch(how)
	for _, m := range []*linear{&f.image, &f.result} {
		*m = m.reshape(stack, groups, batch/stack*m.shape()[1]*m.shape()[2], m.shape()[3])
	}
	return f
}

func (c convolution) matricesInBatch(how method) int {
	if how.pooled {
		return 1
	}
	return c.image[0]
}

// byGroups makes each group of channels an image of its own.
func byGroups(image graph.Shape, groups int) linear {
	batch, rows, columns, channels := image[0], image[1], image[2], image[3]/groups
	return startingAt(image).reshape(batch, rows*columns, groups, channels).permute(0, 2, 1, 3).reshape(batch*groups, rows, columns, channels)
}
