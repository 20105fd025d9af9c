package likeness

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

// canvas is the form in which pictures are compared.
type canvas struct{ width, height, channels int }

// mostPixels bounds a canvas, whose every level is decoded in every fold and setting.
const mostPixels = 256 * 256

func newCanvas(stimuli []picture.Picture, size int) (canvas, error) {
	c := canvas{size, size, 1}
	if size == 0 {
		c.width, c.height = stimuli[0].Width, stimuli[0].Height
	}
	for _, p := range stimuli {
		if size == 0 && (p.Width != c.width || p.Height != c.height || p.Width*p.Height > mostPixels) {
			return c, ports.BadInput("the stimuli differ in size or have over %d pixels: give the size at which to compare them, such as 64", mostPixels)
		}
		c.channels = max(c.channels, p.Channels)
	}
	return c, nil
}

// levels gives [pictures, levels].
func (c canvas) levels(pictures []picture.Picture) ports.Array {
	var stack picture.Stack
	stack.Reset(c.width, c.height, c.channels)
	for _, p := range pictures {
		stack.Add(p)
	}
	values := make([]float32, len(stack.Pixels))
	for i, level := range stack.Pixels {
		values[i] = float32(level)
	}
	return ports.Array{Shape: []int{len(pictures), c.width * c.height * c.channels}, Values: values}
}

// pictures rounds and clips rows of levels.
func (c canvas) pictures(levels []float32) (pictures []picture.Picture) {
	for row := range slices.Chunk(levels, c.width*c.height*c.channels) {
		p := picture.New(c.width, c.height, c.channels)
		for i, level := range row {
			p.Pixels[i] = uint8(math.Round(float64(min(max(level, 0), 255))))
		}
		pictures = append(pictures, p)
	}
	return pictures
}

// findDeviations is for layers whose generator has no reference of its own.
func (c *contest) findDeviations(ctx context.Context, training []int) (err error) {
	_, learnt := lists.Number(c.stimuli(training))
	c.deviations = map[string]float64{}
	for layer, all := range c.Features {
		if c.deviations[layer], err = reconstruct.DeviationOf(ctx, reconstruct.Choose(reconstruct.InMemory(all, nil), learnt)); err != nil {
			return err
		}
	}
	return nil
}

// draw gives the levels of a picture for each trial.
func (c *contest) draw(ctx context.Context, by candidate, rescaling reconstruct.Rescaling, trials []int, from features) (ports.Array, []reconstruct.Warning, error) {
	if by.generator == nil {
		return c.canvas.levels(c.canvas.pictures(from(pixelLayer))), nil, nil
	}
	request := by.generator.Request
	request.Options, request.Rescaling, request.Seed, request.Layers = by.generator.with(by.Options), rescaling, c.seed, nil
	request.Deviations = maps.Clone(c.deviations)
	maps.Copy(request.Deviations, by.generator.Deviations)
	for _, layer := range by.layers() {
		rows := ports.Array{Shape: append([]int{len(trials)}, c.Features[layer].Shape[1:]...), Values: from(layer)}
		request.Layers = append(request.Layers, reconstruct.Layer{Name: layer, Features: reconstruct.InMemory(rows, c.keys(trials))})
	}
	pictures := make([]picture.Picture, len(trials))
	request.Take = func(trial int, p picture.Picture) error {
		pictures[trial] = p
		return nil
	}
	outcome, err := c.studio.Generate(ctx, request)
	if err != nil {
		return ports.Array{}, nil, fmt.Errorf("generator %s: %w", by.Generator, err)
	}
	return c.canvas.levels(pictures), outcome.Warnings, nil
}

// sources are in the order of a report.
func (c *contest) sources() []Source {
	if slices.ContainsFunc(c.Trials, func(t Trial) bool { return t.Class == "" }) {
		return []Source{Decoded, True, Shuffled, TrainingMean}
	}
	return []Source{Decoded, True, Shuffled, TrainingMean, ClassMean}
}

// test gives every entrant's pictures of a fold's test trials, and the doubts about the decoded ones.
func (c *contest) test(ctx context.Context, fold crossval.Fold, number uint64, winners map[Route]candidate) (made map[Entrant]ports.Array, warnings []string, err error) {
	var finalists []candidate
	for _, route := range c.routes() {
		finalists = append(finalists, winners[route])
	}
	decoded, shuffled := predictions{}, predictions{}
	if err := c.decode(ctx, fold, nil, finalists, decoded); err != nil {
		return nil, nil, err
	}
	// Stream 0 deals the folds.
	if err := c.decode(ctx, fold, rand.New(rand.NewPCG(c.seed, 1+number)), finalists, shuffled); err != nil {
		return nil, nil, err
	}
	made = map[Entrant]ports.Array{}
	for _, winner := range finalists {
		from := map[Source]features{
			Decoded: decoded.of(winner), Shuffled: shuffled.of(winner),
			TrainingMean: c.means(fold, func(Trial) string { return "" }), ClassMean: c.means(fold, func(t Trial) string { return t.Class }),
			True: func(layer string) []float32 { return crossval.Rows(c.targets[layer], c.stimuli(fold.Test)).Values },
		}
		for _, source := range c.sources() {
			rescaling := winner.Rescale
			if source == True {
				rescaling = reconstruct.AsTheyAre
			}
			levels, doubts, err := c.draw(ctx, winner, rescaling, fold.Test, from[source])
			if err != nil {
				return nil, nil, err
			}
			if made[Entrant{winner.route, source}] = levels; winner.route == winners[Chosen].route {
				made[Entrant{Chosen, source}] = levels
			}
			if source == Decoded && len(doubts) > 0 {
				warnings = append(warnings, fmt.Sprintf("Generator %s gave %d warnings in fold %d, the first being: %s.", winner.Generator, len(doubts), number+1, doubts[0].Text))
			}
		}
	}
	delete(made, Entrant{Pixels, True})
	return made, warnings, nil
}
