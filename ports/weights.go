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

// Tensors are stored under names, and read one at a time. They are safe for concurrent use, and may be a TensorScanner.
type Tensors interface {
	Shapes() map[string][]int
	Tensor(name string) (Array, error)
	// Read is Tensor into memory of the tensor's size that the caller has already.
	Read(name string, into []float32) error
}

// TensorScanner hands over a tensor's values piece by piece, in order, with no memory for the whole.
type TensorScanner interface {
	Scan(name string, take func(piece []float32)) error
}
