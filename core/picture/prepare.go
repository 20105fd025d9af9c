package picture

import (
	"fmt"
	"math"

	"github.com/percept-vision/percept/core/graph"
)

// MaxSize is the longest side that a model's input may have.
const MaxSize = 4096

// Check reports a preparation that cannot be carried out.
func (p Preparation) Check() error {
	switch {
	case p.Size < 1 || p.Size > MaxSize:
		return fmt.Errorf("the input size is %d, but must be from 1 to %d", p.Size, MaxSize)
	case p.Channels != 1 && p.Channels != 3:
		return fmt.Errorf("the input has %d channels, but must have 1 (grey) or 3 (RGB)", p.Channels)
	case len(p.Mean) != p.Channels || len(p.Deviation) != p.Channels:
		return fmt.Errorf("each of the input's %d channels needs one mean and one deviation, but there are %d and %d",
			p.Channels, len(p.Mean), len(p.Deviation))
	}
	for channel, deviation := range p.Deviation {
		mean := float64(float32(p.Mean[channel]))
		extreme := (math.Abs(mean) + math.Abs(1-mean)) / float64(float32(deviation))
		if !(deviation > 0 && deviation <= math.MaxFloat32 && extreme <= math.MaxFloat32) {
			return fmt.Errorf("the input's mean must be finite and its deviation above 0, but they are %g and %g",
				p.Mean[channel], deviation)
		}
	}
	return nil
}

// Apply prepares pictures in a graph, bit for bit as Pillow and PyTorch do. Their levels are
// [N, H, W, C], with neither side above Size, and grey unless the preparation has three channels.
// Flips is nil, or has a 1 for each picture to mirror and a 0 for the others.
func (p Preparation) Apply(levels, flips *graph.Node) *graph.Node {
	if levels.Shape[1] == p.Size && levels.Shape[2] == p.Size {
		levels = mirror(levels, 2, flips)
	} else {
		levels = enlarge(levels.Permute(0, 3, 1, 2), p.Size, flips).Permute(0, 2, 3, 1)
	}
	g := levels.Graph()
	return levels.Div(g.Scalar(255)).Sub(g.Constant(p.Mean, p.Channels)).Div(g.Constant(p.Deviation, p.Channels))
}
