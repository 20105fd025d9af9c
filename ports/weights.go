package ports

import "github.com/percept-vision/percept/core/picture"

// Weights is a trained model: all that is needed to run it again.
type Weights struct {
	Backbone string
	Options  Options
	Input    picture.Preparation
	Classes  []string
	// Tensors holds parameters and buffers under PyTorch's names and in its layouts.
	Tensors map[string]Array
}

// Tensors are stored under names, and read one at a time. They are safe for concurrent use.
type Tensors interface {
	Shapes() map[string][]int
	Tensor(name string) (Array, error)
}
