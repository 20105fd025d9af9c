package model

import (
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
)

const (
	// mostRawSizes bounds the compiled programs, as each size needs its own.
	mostRawSizes = 3
	// longestRawSide bounds the products that enlarge, which mostly add zeros. From 200 pixels to
	// 224, they take a CPU twice as long as picture.Resize.
	longestRawSide = 64
)

// Packer stacks pictures for a device. They go raw if they have one size that the device can
// enlarge, and are otherwise resized here. The model's input has the same bits either way.
type Packer struct {
	input    picture.Preparation
	rawSizes [][2]int
}

// NewPacker returns a packer for a model's input. It is not safe for concurrent use.
func NewPacker(input picture.Preparation) *Packer { return &Packer{input: input} }

// Fit does the resizing that Pack would, unless the picture is small enough to go raw. It alone is
// safe for concurrent use, so that large pictures can shrink as they are read.
func (p *Packer) Fit(each picture.Picture) picture.Picture {
	if max(each.Width, each.Height) <= longestRawSide {
		return each
	}
	if p.input.Channels == 1 {
		each = each.Grey()
	}
	return each.Resize(p.input.Size, p.input.Size)
}

// Pack fills the stack with at least one picture.
func (p *Packer) Pack(stack *picture.Stack, pictures []picture.Picture) {
	channels := 1
	if slices.ContainsFunc(pictures, func(each picture.Picture) bool { return each.Channels > 1 }) {
		channels = p.input.Channels
	}
	width, height, _ := p.size(pictures)
	stack.Reset(width, height, channels)
	for _, each := range pictures {
		stack.Add(each)
	}
}

// packFigures is Pack for the sources of figures. What is not raw goes as its figure's mask.
func (p *Packer) packFigures(stack *picture.Stack, sources []picture.Picture) {
	width, height, raw := p.size(sources)
	stack.Reset(width, height, 1)
	for _, source := range sources {
		if !raw {
			source = stimuli.NewFigure(source, p.input.Size).Mask
		}
		stack.Add(source)
	}
}

// size is the pictures' own if they go raw, and otherwise the model's.
func (p *Packer) size(pictures []picture.Picture) (width, height int, raw bool) {
	own, full := [2]int{pictures[0].Width, pictures[0].Height}, p.input.Size
	if slices.ContainsFunc(pictures, func(each picture.Picture) bool { return [2]int{each.Width, each.Height} != own }) {
		return full, full, false
	}
	if own != [2]int{full, full} && !slices.Contains(p.rawSizes, own) {
		if max(own[0], own[1]) > min(full, longestRawSide) || full > stimuli.MostEnlarged || len(p.rawSizes) == mostRawSizes {
			return full, full, false
		}
		p.rawSizes = append(p.rawSizes, own)
	}
	return own[0], own[1], true
}
