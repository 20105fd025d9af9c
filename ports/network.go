package ports

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
)

// Network is a model that can be shown pictures: a backbone with its weights, or what an observer
// plugin has opened. It is not safe for concurrent use.
type Network interface {
	Traits() Traits
	// Observer must not outlive the network.
	Observer() ClosableObserver
	// LayerShapes gives one picture's shape in each layer or output, as PyTorch has it: [4096], or [C, H, W].
	LayerShapes(ctx context.Context, layers []string) ([][]int, error)
	// Extractor takes those layers of at most batch pictures at a time.
	Extractor(ctx context.Context, layers []string, batch int) (Extractor, error)
	Close()
}

// Traits is what is known of a network.
type Traits struct {
	// Name is the backbone's, or "observer/" and the plugin's.
	Name    string
	Options Options
	Classes []string
	// Parameters is 0 if an observer does not count them.
	Parameters int
	// Input has no mean and no deviation if the network normalises for itself.
	Input picture.Preparation
	// AssumedMean and AssumedDeviation are set if nothing stated them, so they are the backbone's own.
	AssumedMean, AssumedDeviation bool
	// HasEdges is set if it has OutputEdges, and LearnsEdges if a trainable parameter affects them.
	HasEdges, LearnsEdges bool
	// Digest stands for an observer's weights, which no file of the host's holds. It may be empty.
	Digest string
	// CodeDigest stands for what else its answers depend on. It is apart, since stored runs may have Digest alone.
	CodeDigest string
}

// CodeChecksums has any CodeDigest, for a run that holds the network's weights under a name.
func (t Traits) CodeChecksums(name string) map[string]string {
	if t.CodeDigest == "" {
		return nil
	}
	return map[string]string{name + " (code)": t.CodeDigest}
}

// ClosableObserver holds memory between calls. Close frees it, and the observer may be used again.
type ClosableObserver interface {
	Observer
	Close()
}

// Extractor takes some layers of a network.
type Extractor interface {
	// Fit may shrink a picture as Extract would. It alone is safe for concurrent use.
	Fit(p picture.Picture) picture.Picture
	// Extract's arrays begin with a row for each picture, and last until the next call.
	Extract(ctx context.Context, pictures []picture.Picture) (map[string]Array, error)
	Close()
}
