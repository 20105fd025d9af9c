package model

import (
	"context"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// The inputs of the feeder that fills figures.
const rawLevels, rawInside, rawOutside = "levels", "inside", "outside"

// ObserveFigures implements ports.FigureObserver. A source is enlarged once for each group of
// textures, so as many as can go in groups of half a batch or more.
func (o *Observer) ObserveFigures(ctx context.Context, sources []picture.Picture, textures []ports.Textures, note ports.FigureNote) error {
	whole := len(textures) - len(textures)%(fullBatch/2)
	if err := o.observeGroups(ctx, sources, textures[:whole], note); err != nil {
		return err
	}
	return o.observeGroups(ctx, sources, textures[whole:], func(source, pair int, logits []float32) error { return note(source, whole+pair, logits) })
}

// observeGroups fills each batch with a few sources, each in a group of textures. The group stays on
// the device while all the sources pass.
func (o *Observer) observeGroups(ctx context.Context, sources []picture.Picture, textures []ports.Textures, note ports.FigureNote) error {
	if len(sources) == 0 || len(textures) == 0 {
		return nil
	}
	program, err := o.program(ctx, fullBatch, ports.OutputLogits)
	if err != nil {
		return err
	}
	group := fullBatch
	for len(textures)%group != 0 {
		group /= 2
	}
	few, stack := fullBatch/group, &o.stack
	o.packer.packFigures(stack, sources)
	area := stack.Width * stack.Height
	// Black pictures make up the last batch.
	stack.Pixels = append(stack.Pixels, make([]uint8, (few-1)*area)...)
	feeder, err := figureFeeder(ctx, program, few, stack.Height, stack.Width, group)
	if err != nil {
		return err
	}
	var inside, outside []uint8
	for firstPair := 0; firstPair < len(textures); firstPair += group {
		inside, outside = inside[:0], outside[:0]
		for _, pair := range textures[firstPair:][:group] {
			inside, outside = append(inside, pair.Inside.Pixels...), append(outside, pair.Outside.Pixels...)
		}
		raw := map[string][]uint8{rawInside: inside, rawOutside: outside}
		for first := 0; first < len(sources); first += few {
			raw[rawLevels] = stack.Pixels[first*area:][:few*area]
			if err := program.RunFeeder(ctx, feeder, ports.InputImage, raw); err != nil {
				return err
			}
			clear(raw)
			outputs, err := program.Run(ctx, nil)
			for i := 0; i < min(few, len(sources)-first)*group && err == nil; i++ {
				err = note(first+i/group, firstPair+i%group, outputs[ports.OutputLogits].Row(i))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func figureFeeder(ctx context.Context, p *bound.Program, sources, height, width, textures int) (*bound.Program, error) {
	key := [4]int{sources, height, width, textures}
	return p.Feeder(ctx, key, ports.InputImage, func(g *graph.Graph) *graph.Node {
		// No input has a row for each stimulus, so none is batched.
		input := func(name string, shape ...int) *graph.Node { return g.Apply(graph.Input{Name: name}, shape) }
		size := p.Input.Size
		return p.Input.Apply(stimuli.FillFigures(
			input(rawLevels, sources, height, width), input(rawInside, textures, size, size), input(rawOutside, textures, size, size)), nil)
	})
}
