package graphtest

import "github.com/percept-vision/percept/core/graph"

type convolution struct {
	graph.Window
	image, kernel graph.Shape
}

// place gives a kernel a random window, and an image of up to about longest pixels a side.
func (e *Example) place(kernel graph.Shape, groups, longest int) convolution {
	c := convolution{Window: graph.Window{Groups: groups}, kernel: kernel, image: graph.Shape{e.batch, 0, 0, kernel[1] * groups}}
	for axis := range 2 {
		c.Stride[axis], c.Dilation[axis] = pick(e, 1, 1, 1, 2, 3), pick(e, 1, 1, 2, 3)
		reach := c.Dilation[axis] * (kernel[2+axis] - 1)
		c.Padding[axis] = pick(e, 0, reach/2, reach/2, e.between(0, reach+1))
		c.image[1+axis] = max(e.length(longest), reach+1-2*c.Padding[axis])
	}
	return c
}

func (e *Example) anyConvolution() convolution {
	groups := pick(e, 1, 1, 2, 3)
	outputs, depth := pick(e, 1, e.length(20)), pick(e, 1, 2, e.length(20))
	return e.place(graph.Shape{outputs * groups, depth, e.length(4), e.length(5)}, groups, 14)
}

func (e *Example) depthwiseConvolution() convolution {
	channels := pick(e, e.length(40), e.length(40), e.length(16))
	if e.scale == Large && e.seed%10 == 9 {
		// Large enough to be cut into bands.
		c := e.place(graph.Shape{17, 1, 3, 2}, 17, 1)
		c.image[1], c.image[2] = 50, 90
		return c
	}
	return e.place(graph.Shape{channels, 1, e.length(9), e.length(13)}, channels, 24)
}

// plainConvolution has the stride, kernel and channels for which fast algorithms exist.
func (e *Example) plainConvolution() convolution {
	taps, fewest, shortest := pick(e, 1, 3, 3, 4, 5, 5), 16, 9
	if e.scale == Small {
		fewest, shortest = 0, taps
	}
	c := e.place(graph.Shape{fewest + e.length(5) - min(fewest, 1), fewest + e.length(9) - min(fewest, 1), taps, taps}, 1, 1)
	c.Stride, c.Dilation = [2]int{1, 1}, [2]int{1, 1}
	for axis := range 2 {
		c.Padding[axis], c.image[1+axis] = pick(e, taps/2, e.between(0, taps)), shortest+e.length(8)
	}
	return c
}

// wideConvolution has groups or a stride, and yet the kernel and channels for those algorithms.
func (e *Example) wideConvolution() convolution {
	stride, fewest, shortest := pick(e, 1, 2, 2, 3, 4), 16, 12
	taps, groups := pick(e, max(2*stride, 3), 3*stride-stride/2), pick(e, 2, min(stride, 2)%2+1)
	if e.scale == Small {
		fewest, shortest, stride, taps = 1, 0, min(stride, 2), min(taps, 4)
	}
	c := e.place(graph.Shape{groups * (fewest + e.length(2) - 1), fewest/(stride*stride) + e.length(2), taps, taps}, groups, 1)
	c.Stride, c.Dilation = [2]int{stride, stride}, [2]int{1, 1}
	for axis := range 2 {
		c.Padding[axis] = e.between(0, taps/2)
		c.image[1+axis] = max(shortest*stride+taps-2*c.Padding[axis]+e.length(3*stride)-1, 1)
	}
	return c
}

// convolve makes the result or, as a transposed convolution, the image.
func (e *Example) convolve(c convolution) *graph.Node {
	kernel := e.parameter(c.kernel...)
	if e.chance() {
		return e.input(c.image...).Conv(kernel, c.Window)
	}
	result := e.graph.Full(0, c.image...).Conv(kernel, c.Window)
	return e.input(result.Shape...).ConvTransposed(kernel, c.Window, c.image[1], c.image[2])
}

func chainedConvolutions(e *Example) *graph.Node {
	x := e.convolve(e.place(graph.Shape{e.length(12), e.length(12), 3, 2}, 1, 10))
	if e.chance() {
		x = x.Add(e.parameter(x.Shape[3]))
	}
	return x.Conv(e.parameter(e.length(4), x.Shape[3], 1, 1), graph.Window{})
}
