package ports

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
)

// Loss describes a training objective as a graph. Its inputs are named after the backbone's
// outputs and the targets that it reads, and its one output is OutputLoss.
type Loss interface {
	Build(ctx context.Context, request LossRequest) (graph.Program, error)
}

// LossRequest asks for a loss's graph.
type LossRequest struct {
	Options Options
	// Outputs holds the shapes of the backbone's outputs.
	Outputs map[string]graph.Shape
}
