// Package gan is the generator of Dosovitskiy and Brox 2016 (arXiv:1602.02644), in the layout of
// bdpy's AlexNetGenerator. It draws a picture from one layer's features in one pass.
package gan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

const name = "gan"

// Plugin is the generator.
var Plugin = sdk.Generator(
	sdk.Info{Name: name, Version: "1.0.0", Summary: "Draws a picture from one layer in one pass, as bdpy's AlexNetGenerator does"},
	defaults, generate, train,
)

var defaults = options{
	Size: 256, Channels: 3, Width: 64, Finish: "auto",
	Training: generator.Training{Steps: 2000, Batch: 32, Rate: 5e-4}, ImageLoss: 1, FeatureLoss: 0.1, AdversarialLoss: 0.01,
}

type options struct {
	Size     int    `option:"size" min:"8" max:"1024" help:"side of the picture in pixels"`
	Channels int    `option:"channels" help:"1 for grey, or 3 for colour"`
	Width    int    `option:"width" min:"2" max:"128" help:"scales the layers by width / 64"`
	Finish   string `option:"finish" help:"none keeps the levels; stretch clips 0.02% at each end and spreads the rest; paper also crops 227 of 256 pixels; auto is paper for a foreign checkpoint, and else none"`
	generator.Training
	ImageLoss       float64 `option:"image_loss" min:"0" help:"weight of the squared error of the pixels, scaled to ±1"`
	FeatureLoss     float64 `option:"feature_loss" min:"0" help:"weight of the squared error of the picture's features, over their variance"`
	AdversarialLoss float64 `option:"adversarial_loss" min:"0" help:"weight of the loss that a discriminator sets"`
	FeatureNoise    float64 `option:"feature_noise" min:"0" help:"deviation of the noise that training adds to the features, over their own; it teaches the generator to blur what decoded features leave in doubt"`
}

func (o options) Validate() error {
	switch {
	case o.Channels != 1 && o.Channels != 3:
		return fmt.Errorf("option channels must be 1 or 3, not %d", o.Channels)
	case !slices.Contains([]string{"auto", "none", "stretch", "paper"}, o.Finish):
		return fmt.Errorf("option finish must be auto, none, stretch or paper, not %q", o.Finish)
	case o.ImageLoss+o.FeatureLoss == 0:
		return errors.New("option image_loss or feature_loss must be above 0, or nothing ties a picture to its features")
	}
	return nil
}

const (
	inputFeatures = "features"
	outputLevels  = "levels"
	// mostPixels bounds a batch, to 64 pictures of the published size.
	mostPixels = 64 * 256 * 256
)

func generate(ctx context.Context, job *sdk.GeneratorJob, o options) error {
	if len(job.Layers) != 1 {
		return ports.BadInput("it reads one layer, not %d", len(job.Layers))
	}
	n, err := open(job, o, job.Layers[0].Units())
	if err != nil {
		return err
	}
	batch := generator.BatchSize(job, min(mostPixels/(o.Size*o.Size), 256))
	levels, finish := n.Draw(n.Code(graph.New().Input(inputFeatures, batch, n.Units))), generator.Finish(generator.Round)
	if paper := o.Finish == "paper" || o.Finish == "auto" && n.Published; paper || o.Finish == "stretch" {
		if finish = generator.Stretch(0.02); paper {
			levels = generator.Crop(levels, o.Size*227/256)
		}
	}
	variables, err := n.Load(ctx, job)
	if err != nil {
		return err
	}
	defer variables.Close()
	program, err := variables.Compile(ctx, graph.Program{Outputs: map[string]*sdk.Node{outputLevels: levels}}, generator.State{})
	if err != nil {
		return err
	}
	defer program.Close()
	return generator.Draw(ctx, job, batch, 1, func(examples ports.Examples, advance func() error) ([]picture.Picture, error) {
		outputs, err := program.Run(ctx, map[string][]float32{inputFeatures: examples.Features[0].Values})
		if err == nil {
			err = advance()
		}
		if err != nil {
			return nil, err
		}
		return generator.Pictures(outputs[outputLevels], finish)
	})
}
