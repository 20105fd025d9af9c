package ports

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
)

// Observer answers pictures by whatever means it has. Evaluation depends on nothing else.
// It may also be a FigureObserver or an Explainer.
type Observer interface {
	Classes() []string
	// Size is the side of the pictures that it takes without resizing.
	Size() int
	// Observe returns the named outputs or layers, such as OutputLogits, for any number of pictures.
	Observe(ctx context.Context, pictures []picture.Picture, names ...string) (map[string]Array, error)
}

// FigureObserver is an Observer that draws textured figures where it computes. Any other is shown
// the same stimuli as pictures, which the host draws.
type FigureObserver interface {
	// ObserveFigures fills the figure of each source, as stimuli.NewFigure finds it, with each pair
	// of textures. It calls note once for each stimulus, in any order, and stops at its first error.
	ObserveFigures(ctx context.Context, sources []picture.Picture, textures []Textures, note FigureNote) error
}

// Explainer is an Observer that has gradients. Any other gets no Grad-CAM.
type Explainer interface {
	// Layers names the layers that it can explain, from first to last.
	Layers() []string
	// GradCAM shows where each picture speaks for the class given for it, at a layer. The maps are
	// [N, H, W] at the layer's own size, rectified and not scaled.
	GradCAM(ctx context.Context, pictures []picture.Picture, classes []int, layer string) (Array, error)
}

// Textures are what shows inside a figure and outside it: grey pictures of the observer's size.
type Textures struct{ Inside, Outside picture.Picture }

// FigureNote takes the logits of one source in one pair of textures. They last until it returns.
type FigureNote func(source, textures int, logits []float32) error
