package train

import "github.com/percept-vision/percept/core/descent"

// Optimizer is the one that a config describes.
type Optimizer = descent.Optimizer

// The optimisers.
const (
	SGD   = descent.SGD
	AdamW = descent.AdamW
)
