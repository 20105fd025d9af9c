package sdk

import (
	"fmt"
	"slices"
)

// Scaling is the options that all built-in backbones share, so that one setting makes a whole
// matrix of them smaller.
type Scaling struct {
	Size   int `option:"size" min:"1" max:"1024" help:"side of the input in pixels"`
	Width  int `option:"width" min:"8" max:"512" help:"scales the channels by width / 64; a multiple of 8"`
	Blocks int `option:"blocks" min:"0" help:"the most blocks in a stage, or 0 for all"`
}

// FullScale is a model as it was published.
func FullScale() Scaling { return Scaling{Size: 224, Width: fullWidth} }

const fullWidth, widthStep = 64, 8

// Validate refuses a width that would give a fraction of a channel.
func (s Scaling) Validate() error {
	if s.Width%widthStep != 0 {
		return fmt.Errorf("option width must be a multiple of %d, not %d", widthStep, s.Width)
	}
	return nil
}

// ValidateFrom is Validate for a model that needs an image of some size.
func (s Scaling) ValidateFrom(smallest int) error {
	if s.Size < smallest {
		return fmt.Errorf("option size must be at least %d, not %d: the model shrinks the image that many times", smallest, s.Size)
	}
	return s.Validate()
}

// Channels scales a published number of channels.
func (s Scaling) Channels(published int) int { return published * s.Width / fullWidth }

// Depths caps the published numbers of blocks in each stage.
func (s Scaling) Depths(published ...int) []int {
	depths := slices.Clone(published)
	for i, depth := range depths {
		if s.Blocks > 0 {
			depths[i] = min(depth, s.Blocks)
		}
	}
	return depths
}

// ImageNet prepares colour pictures with ImageNet's mean and deviation.
func ImageNet(size int) Preparation {
	return Preparation{Size: size, Channels: 3, Mean: []float64{0.485, 0.456, 0.406}, Deviation: []float64{0.229, 0.224, 0.225}}
}

// RisingRate is the stochastic depth of one block, when it rises evenly from 0 in the first block
// of the first stage to highest in the last of the last.
func RisingRate(highest float64, depths []int, stage, block int) float64 {
	earlier, total := block, 0
	for s, depth := range depths {
		total += depth
		if s < stage {
			earlier += depth
		}
	}
	return highest * float64(earlier) / float64(max(total-1, 1))
}
