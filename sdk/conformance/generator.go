package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

var generator = contract{
	trial: func(ctx context.Context, s subject) (any, error) { return s.trainAndDraw(ctx, drawn) },
	remedy: "Take the features' shape from the job's Layers, save finite weights, and deliver one grey or RGB picture for each example, in order. " +
		"The test has 6 pictures to train on, and 3 examples with a layer of [8 4 4].",
	alone: drawAlone,
}

const invertedLayer = "conv"

var drawn = []int{0, 1, 2}

// inverted is the network whose features a generator is given. It needs no process.
var inverted = sdk.Backbone(sdk.Info{Name: "test"}, struct{}{}, func(net *sdk.Net, _ struct{}) *sdk.Node {
	x := net.Image(sdk.Preparation{Size: 16, Channels: 3, Mean: []float64{0.5, 0.5, 0.5}, Deviation: []float64{0.25, 0.25, 0.25}})
	x = net.Layer(invertedLayer, net.Conv(invertedLayer, x, sdk.Conv{Out: 8, Kernel: 5, Stride: 4}).GELU())
	return net.Linear("head", x.Reshape(net.Batch, -1), net.Classes)
})

// onlyInverted serves a model's needs.
type onlyInverted struct{ ports.Plugins }

func (onlyInverted) Backbone(context.Context, string) (ports.Backbone, error) { return inverted, nil }

func (onlyInverted) Resolve(_ context.Context, _ ports.Kind, _ string, options ports.Options) (ports.Options, error) {
	return inverted.Resolve(options)
}

func numbered(numbers []int) features.Pictures {
	pictures := features.Pictures{Read: func(index int) (picture.Picture, error) { return sample(numbers[index], 32, 32, 3), nil }}
	for _, number := range numbers {
		pictures.Names = append(pictures.Names, fmt.Sprint(number))
	}
	return pictures
}

// trainAndDraw trains the generator, if it can be trained, and has it draw each batch of samples.
func (s subject) trainAndDraw(ctx context.Context, batches ...[]int) (pictures []picture.Picture, err error) {
	network, err := model.New(ctx, s.compute, onlyInverted{}, model.Spec{Backbone: "test", Classes: model.Numbered(2)})
	if err != nil {
		return nil, err
	}
	defer network.Close()
	if err := network.Initialise(1); err != nil {
		return nil, err
	}
	studio := reconstruct.Studio{Plugins: s.plugins, Progress: ports.Silent{}}
	trained, untrained := studio.Train(ctx, reconstruct.Lesson{
		Generator: s.name, Options: s.options, Backbone: network, Layer: invertedLayer, Pictures: numbered([]int{3, 4, 5, 6, 7, 8}), Seed: 1,
	})
	// One that has nothing to learn refuses as bad input.
	if untrained != nil {
		if untrained = fmt.Errorf("in training: %w", untrained); !ports.IsBadInput(untrained) || errors.As(untrained, new(reconstruct.Diverged)) {
			return nil, untrained
		}
	}
	for _, numbers := range batches {
		shown := numbered(numbers)
		arrays, err := features.Collect(ctx, network, []string{invertedLayer}, shown, ports.Silent{})
		if err != nil {
			return nil, err
		}
		if _, err := studio.Generate(ctx, reconstruct.Request{
			Generator: s.name, Options: s.options, Weights: trained.TrainedGenerator, Backbone: network, Seed: 1,
			Layers: []reconstruct.Layer{{Name: invertedLayer, Features: reconstruct.InMemory(arrays[0], shown.Names)}},
			Take:   func(_ int, p picture.Picture) error { pictures = append(pictures, p); return nil },
		}); err != nil {
			return nil, errors.Join(untrained, fmt.Errorf("in generating: %w", err))
		}
	}
	return pictures, nil
}

func drawAlone(ctx context.Context, s subject) error {
	pictures, err := s.trainAndDraw(ctx, drawn, []int{9, 10, drawn[0]})
	// Rounding may move a level.
	alike := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 1 }
	if err == nil && !slices.EqualFunc(pictures[0].Pixels, pictures[len(pictures)-1].Pixels, alike) {
		return advise(errors.New("a picture depends on the other examples, or on its place among them"),
			"Key all that is random by the example's own seed, as generator.NoiseKeys does, and take no statistics over the batch.")
	}
	return err
}
