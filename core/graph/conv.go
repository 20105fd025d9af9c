package graph

import (
	"errors"
	"slices"
)

// Window places a convolution's kernel. Each pair is rows, then columns.
// A stride, dilation or group count left at 0 means 1.
type Window struct {
	Stride, Dilation, Padding [2]int
	Groups                    int
}

// ConvTensor names one of the three tensors that a convolution ties together.
type ConvTensor int

// The tensors of a convolution, with their shapes.
const (
	ConvImage  ConvTensor = iota // [N, H, W, C]
	ConvKernel                   // [O, C/Groups, KH, KW]
	ConvResult                   // [N, OH, OW, O]
)

// Conv computes one tensor of a two-dimensional convolution from the other two, which are its
// inputs in the order of their names. Making the result is the convolution itself. Making the
// image or the kernel from the result's gradient gives its two derivatives, and making the image
// is also the transposed convolution.
type Conv struct {
	Window
	Makes ConvTensor
}

// Conv convolves the image with a kernel of shape [O, C/Groups, KH, KW], as PyTorch's conv2d does.
func (n *Node) Conv(kernel *Node, window Window) *Node {
	window = window.filled(n, kernel)
	shape := Shape{n.Shape[0], 0, 0, kernel.Shape[0]}
	for axis := range 2 {
		shape[1+axis] = window.positions(axis, n.Shape[1+axis], kernel.Shape[2+axis])
	}
	return n.graph.Apply(Conv{window, ConvResult}, shape, n, kernel)
}

// ConvTransposed enlarges the image to rows × columns with a kernel of shape
// [C, O/Groups, KH, KW], as PyTorch's conv_transpose2d does.
func (n *Node) ConvTransposed(kernel *Node, window Window, rows, columns int) *Node {
	window = window.filled(n, kernel)
	shape := Shape{n.Shape[0], rows, columns, kernel.Shape[1] * window.Groups}
	return n.graph.Apply(Conv{window, ConvImage}, shape, kernel, n)
}

func (w Window) filled(image, kernel *Node) Window {
	if len(image.Shape) != 4 || len(kernel.Shape) != 4 {
		Fail("a convolution needs an image and a kernel of 4 axes, not %v and %v", image.Shape, kernel.Shape)
	}
	for _, value := range []*int{&w.Stride[0], &w.Stride[1], &w.Dilation[0], &w.Dilation[1], &w.Groups} {
		if *value == 0 {
			*value = 1
		}
	}
	return w
}

// positions counts the places of a kernel along one axis.
func (w Window) positions(axis, length, taps int) int {
	room := length + 2*w.Padding[axis] - w.Dilation[axis]*(taps-1) - 1
	if room < 0 {
		return 0
	}
	return room/w.Stride[axis] + 1
}

// ConvTensors sorts a convolution's inputs and output into image, kernel and result.
func ConvTensors[T any](op Conv, in []T, out T) (image, kernel, result T) {
	all := slices.Insert(slices.Clone(in), int(op.Makes), out)
	return all[ConvImage], all[ConvKernel], all[ConvResult]
}

// Check implements Op.
func (op Conv) Check(in []Shape, out Shape) error {
	const longestStep = 1 << 16
	if len(in) != 2 || len(in[0]) != 4 || len(in[1]) != 4 || len(out) != 4 || op.Makes < ConvImage || op.Makes > ConvResult {
		return errors.New("needs an image, a kernel and a result, of 4 axes each")
	}
	image, kernel, result := ConvTensors(op, in, out)
	if op.Groups < 1 || image[3]%op.Groups != 0 || kernel[0]%op.Groups != 0 || kernel[1] != image[3]/op.Groups {
		return errors.New("the kernel does not fit the image's channels and groups")
	}
	for axis := range 2 {
		stride, dilation, padding := op.Stride[axis], op.Dilation[axis], op.Padding[axis]
		if min(stride, dilation, padding+1) < 1 || max(stride, dilation, padding) > longestStep {
			return errors.New("the stride, dilation or padding is out of range")
		}
		if result[1+axis] != op.positions(axis, image[1+axis], kernel[2+axis]) {
			return errors.New("the sizes of image and result do not fit the window")
		}
	}
	if result[0] != image[0] || result[3] != kernel[0] {
		return errors.New("the result's batch or channels do not fit")
	}
	return nil
}

// Split implements Op.
func (op Conv) Split(in []Shape, out Shape, n int) *Split {
	if image, _, _ := ConvTensors(op, in, out); image[0]%n != 0 {
		return nil
	}
	sliced := slices.Delete([]bool{true, false, true}, int(op.Makes), int(op.Makes)+1)
	return &Split{Sliced: sliced, Summed: op.Makes == ConvKernel}
}

// Reference implements Definition.
func (op Conv) Reference(in []Array, out Array) {
	image, kernel, result := ConvTensors(op, in, out)
	rows, columns, channels := image.Shape[1], image.Shape[2], image.Shape[3]
	outputs, depth, kernelRows, kernelColumns := kernel.Shape[0], kernel.Shape[1], kernel.Shape[2], kernel.Shape[3]
	for r := range result.Data {
		o, pixel := r%outputs, r/outputs
		x, y, sample := pixel%result.Shape[2], pixel/result.Shape[2]%result.Shape[1], pixel/result.Shape[2]/result.Shape[1]
		for tap := range kernelRows * kernelColumns {
			row := y*op.Stride[0] + tap/kernelColumns*op.Dilation[0] - op.Padding[0]
			column := x*op.Stride[1] + tap%kernelColumns*op.Dilation[1] - op.Padding[1]
			if row < 0 || row >= rows || column < 0 || column >= columns {
				continue
			}
			first := ((sample*rows+row)*columns+column)*channels + o/(outputs/op.Groups)*depth
			for c := range depth {
				i, k := first+c, (o*depth+c)*kernelRows*kernelColumns+tap
				switch op.Makes {
				case ConvImage:
					image.Data[i] += kernel.Data[k] * result.Data[r]
				case ConvKernel:
					kernel.Data[k] += image.Data[i] * result.Data[r]
				case ConvResult:
					result.Data[r] += image.Data[i] * kernel.Data[k]
				}
			}
		}
	}
}

// Derive implements Definition. Each input's gradient is made from the other input and grad.
func (op Conv) Derive(node, grad *Node) []*Node {
	image, kernel, result := ConvTensors(op, node.Inputs, grad)
	tensors := []*Node{image, kernel, result}
	var grads []*Node
	for i, tensor := range tensors {
		if wanted := ConvTensor(i); wanted != op.Makes {
			others := slices.Delete(slices.Clone(tensors), i, i+1)
			grads = append(grads, node.graph.Apply(Conv{op.Window, wanted}, tensor.Shape, others...))
		}
	}
	return grads
}
