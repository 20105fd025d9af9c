package sdk

import (
	"math"

	"github.com/percept-vision/percept/core/graph"
)

// These are rules for Net.Init.

// PyTorchInit is how PyTorch starts convolutions and linear layers.
func PyTorchInit(fanIn int) (weight, bias graph.Init) {
	init := graph.Uniform(1 / math.Sqrt(float64(fanIn)))
	return init, init
}

// NormalInit draws weights from a Gaussian, and starts biases at zero. It also stands for PyTorch's
// trunc_normal_ with a small deviation, which cuts at ±2 and so cuts nothing.
func NormalInit(deviation float64) func(fanIn int) (weight, bias graph.Init) {
	return func(int) (weight, bias graph.Init) { return graph.Normal(deviation), graph.Fill(0) }
}

// KaimingInit keeps the variance of gradients through a convolution and a ReLU.
func KaimingInit(conv Conv) func(fanIn int) (weight, bias graph.Init) {
	_, rows, columns := conv.window()
	return NormalInit(math.Sqrt(2 / float64(conv.Out*rows*columns)))
}
