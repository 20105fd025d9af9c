package ports

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
)

// Observer answers pictures by whatever means it has. Evaluation depends on nothing else.
type Observer interface {
	Classes() []string
	// Size is the side of the pictures that it takes without resizing.
	Size() int
	// Observe returns the named outputs or layers, such as OutputLogits, for any number of pictures.
	Observe(ctx context.Context, pictures []picture.Picture, names ...string) (map[string]Array, error)
}

// Array is a tensor in the host's memory.
type Array struct {
	Shape  []int
	Values []float32
}
