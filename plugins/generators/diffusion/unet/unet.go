// Package unet is the network of guided-diffusion (Dhariwal and Nichol 2021, arXiv:2105.05233), with
// its names, and with a linear layer on features in place of its table of classes.
package unet

import (
	"fmt"
	"math"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/sdk"
)

// Shape is the options that size the network.
type Shape struct {
	Size      int `option:"size" min:"4" max:"512" help:"side of the pictures in pixels; a multiple of 2^(levels - 1)"`
	Channels  int `option:"channels" min:"1" max:"3" help:"1 for grey, 3 for colour"`
	Width     int `option:"width" min:"8" max:"512" help:"channels of the first level, a multiple of 8; level k has k times as many"`
	Levels    int `option:"levels" min:"1" max:"6" help:"resolutions, each half the last"`
	Blocks    int `option:"blocks" min:"1" max:"8" help:"residual blocks in a level"`
	Attention int `option:"attention" min:"0" max:"6" help:"how many of the coarsest levels have attention"`
}

// Published is the network of Cheng et al. 2023.
func Published() Shape {
	return Shape{Size: 64, Channels: 3, Width: 192, Levels: 4, Blocks: 3, Attention: 2}
}

// Validate states the rules that join the options.
func (s Shape) Validate() error {
	const widthStep = 8
	switch shrink := 1 << (s.Levels - 1); {
	case s.Channels == 2:
		return fmt.Errorf("option channels must be 1 or 3, not %d", s.Channels)
	case s.Width%widthStep != 0:
		return fmt.Errorf("option width must be a multiple of %d, not %d", widthStep, s.Width)
	case s.Size%shrink != 0:
		return fmt.Errorf("option size must be a multiple of %d for %d levels, not %d: change size or levels", shrink, s.Levels, s.Size)
	case s.Attention > s.Levels:
		return fmt.Errorf("option attention must be at most levels, which is %d, not %d", s.Levels, s.Attention)
	}
	return nil
}

// EmbeddingLength is the length of the vector through which time and features steer each block.
func (s Shape) EmbeddingLength() int { return 4 * s.Width }

// Waves are the Width numbers that tell the network a time.
func (s Shape) Waves(time int) (waves []float64) {
	const longestPeriod = 10000
	half := s.Width / 2
	for _, wave := range []func(float64) float64{math.Cos, math.Sin} {
		for i := range half {
			waves = append(waves, wave(float64(time)*math.Pow(longestPeriod, -float64(i)/float64(half))))
		}
	}
	return waves
}

// FeatureLayer names the linear layer that reads the features.
const FeatureLayer = "label_emb.0"

// Net builds the network in a graph.
type Net struct {
	Shape
	layers  *sdk.Net
	dropout float64
}

// New returns a builder. Dropout is 0 outside training.
func New(g *graph.Graph, shape Shape, dropout float64) Net {
	return Net{shape, &sdk.Net{Graph: g, Init: sdk.PyTorchInit}, dropout}
}

// Condition turns features, [N, D], into [N, EmbeddingLength]. It is the same in every step.
func (n Net) Condition(features *sdk.Node) *sdk.Node {
	return n.layers.Linear(FeatureLayer, features, n.EmbeddingLength())
}

// Predict gives the noise that is in x, or another target, and where each pixel's variance lies in its range,
// from -1 to 1. Both have x's shape.
func (n Net) Predict(x, waves, condition *sdk.Node) (predicted, spread *sdk.Node) {
	time := n.layers.Linear("time_embed.2", silu(n.layers.Linear("time_embed.0", waves, n.EmbeddingLength())), n.EmbeddingLength())
	b := blocks{n, silu(time.Add(condition))}

	skips := b.descend(x)
	h := skips[len(skips)-1]
	h = b.residual("middle_block.0", h, sdk.Channels(h), unchanged)
	h = b.residual("middle_block.2", b.attend("middle_block.1", h), sdk.Channels(h), unchanged)
	h = b.ascend(h, skips)

	h = n.zeroed().Conv("out.2", silu(b.norm("out.0", h)), sdk.Conv{Out: 2 * n.Channels, Kernel: 3})
	return h.Slice(-1, 0, n.Channels, 1), h.Slice(-1, n.Channels, n.Channels, 1)
}

// descend returns the result of every input block.
func (b blocks) descend(x *sdk.Node) []*sdk.Node {
	h := b.layers.Conv("input_blocks.0.0", x, sdk.Conv{Out: b.Width, Kernel: 3})
	skips := []*sdk.Node{h}
	part := func(index int) string { return fmt.Sprintf("input_blocks.%d.%d", len(skips), index) }
	for level := range b.Levels {
		if level > 0 {
			h = b.residual(part(0), h, sdk.Channels(h), halved)
			skips = append(skips, h)
		}
		for range b.Blocks {
			h = b.residual(part(0), h, (level+1)*b.Width, unchanged)
			if b.attends(level) {
				h = b.attend(part(1), h)
			}
			skips = append(skips, h)
		}
	}
	return skips
}

// ascend has one output block for each input block, from the last to the first.
func (b blocks) ascend(h *sdk.Node, skips []*sdk.Node) *sdk.Node {
	for block := range skips {
		parts := 0
		next := func() string {
			parts++
			return fmt.Sprintf("output_blocks.%d.%d", block, parts-1)
		}
		level := b.Levels - 1 - block/(b.Blocks+1)
		h = b.residual(next(), h.Concat(-1, skips[len(skips)-1-block]), (level+1)*b.Width, unchanged)
		if b.attends(level) {
			h = b.attend(next(), h)
		}
		if level > 0 && block%(b.Blocks+1) == b.Blocks {
			h = b.residual(next(), h, sdk.Channels(h), doubled)
		}
	}
	return h
}

func (s Shape) attends(level int) bool { return level >= s.Levels-s.Attention }
