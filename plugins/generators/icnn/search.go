package icnn

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// search takes one batch after another through all the steps.
type search struct {
	job     *sdk.GeneratorJob
	options options
	space   space
	program *generator.Program
	// channels is above 1 for each layer whose targets the step wants with channels last.
	channels []int
	// first is the index of the batch's first example.
	first int
}

func (s *search) run(ctx context.Context, examples ports.Examples, advance func() error) ([]picture.Picture, error) {
	inputs, err := s.begin(ctx, examples)
	if err != nil {
		return nil, err
	}
	var outputs map[string]ports.Array
	var firstLosses []float32
	pulled := make([]bool, len(examples.Seeds))
	for step := range s.options.Iterations {
		done := float64(step) / float64(s.options.Iterations)
		inputs[settingRate], inputs[settingKeeps] = []float32{float32(s.space.rate * (1 - done))}, []float32{float32(1 - s.space.decay(done))}
		var unwanted []string
		if step < s.options.Iterations-1 {
			unwanted = []string{outputLevels}
		}
		if outputs, err = s.program.RunWithout(ctx, inputs, unwanted...); err == nil {
			err = advance()
		}
		if err != nil {
			return nil, err
		}
		clear(inputs)
		losses, slopes := outputs[outputLosses].Values, outputs[outputSlope].Values
		for row, loss := range losses {
			if pulled[row] = pulled[row] || slopes[row] > 0; !(ports.Array{Values: []float32{loss, slopes[row]}}).Finite() {
				return nil, ports.BadInput("the search for picture %d diverged at step %d: its loss is %v and its gradient %v. Rescale the features, or lower the rate",
					s.first+row+1, step+1, loss, slopes[row])
			}
		}
		if step == 0 {
			firstLosses = slices.Clone(losses)
		}
	}
	if err := s.judge(ctx, pulled, firstLosses, outputs[outputLosses].Values); err != nil {
		return nil, err
	}
	s.first += len(examples.Seeds)
	if finish := s.options.Finish; finish == "stretch" || finish == "auto" && s.space.published {
		return generator.Pictures(outputs[outputLevels], generator.Stretch(2))
	}
	return generator.Pictures(outputs[outputLevels], generator.Round)
}

// begin forgets the last batch, and gives the inputs that stay the same through the steps.
func (s *search) begin(ctx context.Context, examples ports.Examples) (map[string][]float32, error) {
	start := make([]float32, len(examples.Seeds)*s.space.units)
	if err := errors.Join(s.space.variables.Set(variableMoved, start), s.space.variables.Set(variableVelocity, start)); err != nil {
		return nil, err
	}
	inputs := map[string][]float32{inputStart: start}
	for row, seed := range examples.Seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		for unit := range s.space.units {
			start[row*s.space.units+unit] = float32(s.space.noise * (2*random.Float64() - 1))
		}
		weights, err := s.weigh(ctx, examples.Features, row)
		if err != nil {
			return nil, err
		}
		for layer, weight := range weights {
			inputs[inputWeight(layer)] = append(inputs[inputWeight(layer)], float32(weight))
		}
	}
	for layer, targets := range examples.Features {
		putChannelsLast(targets, s.channels[layer])
		inputs[inputTarget(layer)] = targets.Values
	}
	for name := range inputs {
		s.program.Keep(name)
	}
	return inputs, nil
}

// weigh gives one picture's weights, which sum to 1. Balancing would give a dead layer all of that, so it gets none.
func (s *search) weigh(ctx context.Context, features []ports.Array, row int) ([]float64, error) {
	weights, total := make([]float64, len(features)), 0.0
	for layer, targets := range features {
		squares := 0.0
		for _, target := range targets.Row(row) {
			squares += float64(target) * float64(target)
		}
		switch {
		case squares == 0:
			if err := s.job.Warn(ctx, s.first+row, "every feature of layer %s is 0, so the layer was left out", s.job.Layers[layer].Name); err != nil {
				return nil, err
			}
		case s.options.Balance:
			weights[layer] = 1 / squares
		default:
			weights[layer] = 1
		}
		total += weights[layer]
	}
	for layer := range weights {
		if total > 0 {
			weights[layer] /= total
		}
	}
	return weights, nil
}

// judge warns of each picture that its features did not shape.
func (s *search) judge(ctx context.Context, pulled []bool, firstLosses, lastLosses []float32) (err error) {
	for row := 0; row < len(pulled) && err == nil; row++ {
		switch first, last := firstLosses[row], lastLosses[row]; {
		case !pulled[row]:
			err = s.job.Warn(ctx, s.first+row, "no gradient reached the picture, so it shows where the search began and not the features: these layers of the backbone are dead there")
		case last >= first && s.options.Iterations > 1:
			err = s.job.Warn(ctx, s.first+row, "the loss went from %.3g to %.3g, so the picture is no nearer the features than where the search began: lower the rate", first, last)
		}
	}
	return err
}
