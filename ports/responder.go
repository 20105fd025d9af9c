package ports

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
)

// ObserverPlugin runs a model by its own means. It gives no gradients, so the model can be neither
// trained nor inverted.
type ObserverPlugin interface {
	Open(ctx context.Context, options Options) (Responder, error)
}

// Responder is a model that an observer plugin has opened. Its methods are called one at a time.
type Responder interface {
	Outline() Outline
	// Respond gives each named layer of the outline, in turn, with a row for each picture. The
	// pictures have the outline's size, and are grey or have its channels.
	Respond(ctx context.Context, pictures *picture.Stack, layers []string) ([]Array, error)
	Close()
}

// Outline is what an observer takes and gives.
type Outline struct {
	Size, Channels int
	// Batch is the most pictures that it takes at once. With 0, the host chooses.
	Batch int
	// Layers run from first to last. Among them are any OutputLogits, [Classes], and any OutputEdges, [1, Size, Size].
	Layers []OutlineLayer
	// Classes name the logits. They may be left out.
	Classes []string
	// Parameters, Digest and CodeDigest are as in Traits.
	Parameters         int
	Digest, CodeDigest string
}

// OutlineLayer is a layer or an output of an observer.
type OutlineLayer struct {
	Name string
	// Shape is one picture's, as PyTorch has it: [4096], or [C, H, W].
	Shape []int
}

// Shape is nil if there is no such layer.
func (o Outline) Shape(layer string) []int {
	for _, each := range o.Layers {
		if each.Name == layer {
			return each.Shape
		}
	}
	return nil
}
