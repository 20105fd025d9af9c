package ports

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
)

// The names by which backbones, losses and the host connect their graphs.
const (
	// InputImage is a backbone's input, [N, Size, Size, Channels].
	InputImage = "image"
	// OutputLogits is every backbone's output, [N, Classes].
	OutputLogits = "logits"
	// OutputEdges is an optional output of edge probabilities, [N, Size, Size, 1].
	OutputEdges = "edges"
	// LayerFinal is an optional layer: the last that has a place for each part of the image.
	// Grad-CAM reads it unless another is named.
	LayerFinal = "final"
	// TargetClass is a loss's input of class numbers, [N, 1].
	TargetClass = "target/class"
	// TargetEdges is a loss's input of a teacher's labels in [0, 1], [N, Size, Size, 1].
	TargetEdges = "target/edges"
	// OutputLoss is a loss's output, [1]: the mean over the batch.
	OutputLoss = "loss"
)

// Backbone describes a model as a graph.
type Backbone interface {
	Build(ctx context.Context, request BackboneRequest) (Model, error)
}

// BackboneRequest asks for a model's graph.
type BackboneRequest struct {
	Options        Options
	Batch, Classes int
	Training       bool
}

// Model is a backbone's graph. Callers share it, so they import it into a graph of their own
// before they add to it.
type Model struct {
	// Program has the outputs, and the updates of buffers such as running statistics.
	graph.Program
	// Layers names inner tensors of the same graph.
	Layers map[string]*graph.Node
	// Input is how pictures are prepared, unless a config gives another mean and deviation.
	Input picture.Preparation
	// Unused holds tensors that PyTorch's checkpoints have and the graph does not read. Loading
	// skips them. Saving writes those that have values, since PyTorch demands them.
	Unused map[string]Array
}
