package reconstruct

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Layer is the features of one named layer.
type Layer struct {
	Name     string
	Features ports.Features
	// Decoded and Truth are for the noise control: decoded features of trials with no illusion, and
	// those of the trials' stimuli.
	Decoded, Truth ports.Features
}

// Request asks for a picture of each sample.
type Request struct {
	Generator string
	// Options override those of the weights, if these are the generator's own.
	Options ports.Options
	// Weights may be empty, or another generator's, for a generator that takes them as a prior.
	Weights ports.TrainedGenerator
	// Backbone is the network whose features these are. Only some generators need it.
	Backbone *model.Model
	// Layers have the same samples. They are matched by label, and taken in the first's order.
	Layers []Layer
	// Rescaling is for decoded features, and is none if it is empty. Deviations has the reference
	// of each layer, or else the weights have.
	Rescaling  Rescaling
	Deviations map[string]float64
	// NoiseDraws above 0 asks for the noise control, with so many pictures of each sample. The layers'
	// Features are then a stimulus's own, and it is their Decoded that are rescaled.
	NoiseDraws int
	// Seed and a sample's label key all that is random in its picture.
	Seed uint64
	// Begin, if set, is given the pictures' labels once the request has been checked, before Parts are read.
	Begin func(labels []string, planned Outcome) error
	// Take receives all the pictures in order, those of earlier tries too. It may keep them, but not change them.
	Take func(sample int, p picture.Picture) error
	// Parts keep the pictures that are finished, and may be nil.
	Parts ports.Parts
}

// Outcome is what generating gives beside the pictures.
type Outcome struct {
	// Options has every option of the generator.
	Options ports.Options
	Layers  []ports.FeatureLayer
	// Deviations are those that the layers were given.
	Deviations map[string]float64
	// Checksum is the SHA-256 of the samples, as the generator is given them.
	Checksum string
	Warnings []Warning
}

// Options gives every option of a request's generator.
func (s Studio) Options(ctx context.Context, request Request) (ports.Options, error) {
	return s.resolve(ctx, request.Generator, request.storedOptions(), request.Options)
}

func (r Request) storedOptions() ports.Options {
	if r.Weights.Generator != r.Generator {
		return nil
	}
	return r.Weights.Options
}

// Generate makes the pictures, in memory that does not grow with their number.
func (s Studio) Generate(ctx context.Context, request Request) (Outcome, error) {
	generator, options, err := s.open(ctx, request.Generator, request.storedOptions(), request.Options)
	if err != nil {
		return Outcome{}, err
	}
	if err := request.matchNetwork(ctx); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Options: options}
	if outcome.Layers, err = request.describeLayers(ctx); err != nil {
		return Outcome{}, err
	}
	d := &drawing{host: host{weights: request.Weights.Tensors, backbone: request.Backbone}, take: request.Take, book: sketchbook{parts: request.Parts}}
	if d.layers, outcome.Deviations, err = request.prepare(ctx, outcome.Layers); err != nil {
		return Outcome{}, err
	}
	if d.rows, err = align(d.layers); err != nil {
		return Outcome{}, err
	}
	labels := Labels(d.layers[0].Features.Layout())
	d.seeds = sampleSeeds(d.layers[0].Features.Layout(), request.Seed)
	d.job = ports.GeneratorJob{
		Options: options, Count: len(labels), Seed: request.Seed, Layers: outcome.Layers,
		Weights: ports.GeneratorWeights{Generator: request.Weights.Generator, Options: request.Weights.Options, Layer: request.Weights.Layer.Name},
	}
	if d.weights != nil {
		d.job.Weights.Shapes = d.weights.Shapes()
	}
	if outcome.Checksum, err = d.review(ctx, labels); err == nil && request.Begin != nil {
		err = request.Begin(labels, outcome)
	}
	if err != nil {
		return Outcome{}, err
	}
	d.total, d.task = d.job.Count, s.Progress.Start("Reconstructing", d.job.Count)
	defer d.task.End()
	if err := d.run(ctx, generator, request.Generator); err != nil {
		return Outcome{}, err
	}
	outcome.Warnings = append(request.noiseWarnings(), d.warnings...)
	return outcome, nil
}

// prepare rescales the layers, or gives them noise.
func (r Request) prepare(ctx context.Context, described []ports.FeatureLayer) (layers []Layer, deviations map[string]float64, err error) {
	method := cmp.Or(r.Rescaling, AsTheyAre)
	if err := method.Check(); err != nil {
		return nil, nil, err
	}
	layers, deviations = slices.Clone(r.Layers), map[string]float64{}
	for i, layer := range layers {
		if method != AsTheyAre {
			if deviations[layer.Name] = cmp.Or(r.Deviations[layer.Name], r.Weights.Deviations[layer.Name]); !(deviations[layer.Name] > 0) {
				return nil, nil, ports.BadInput("rescaling needs the reference deviation of layer %s: give deviations or, if the features are not decoded ones, rescale none", layer.Name)
			}
		}
		if r.NoiseDraws == 0 {
			layers[i].Features = Rescaled(layer.Features, described[i].Shape, method, deviations[layer.Name])
			continue
		}
		noise, err := DecodingErrors(ctx, Rescaled(layer.Decoded, described[i].Shape, method, deviations[layer.Name]), layer.Truth)
		if err == nil {
			layers[i].Features, err = Noisy(layer.Features, noise, r.NoiseDraws, r.Seed+uint64(i))
		}
		if err != nil {
			return nil, nil, fmt.Errorf("the noise of layer %s: %w", layer.Name, err)
		}
	}
	return layers, deviations, nil
}

// describeLayers checks the features against the backbone, and against the generator's own weights.
func (r Request) describeLayers(ctx context.Context) ([]ports.FeatureLayer, error) {
	if len(r.Layers) == 0 || r.Layers[0].Features.Layout().Samples == 0 {
		return nil, ports.BadInput("there are no features to make pictures of")
	}
	layers, names := make([]ports.FeatureLayer, len(r.Layers)), make([]string, len(r.Layers))
	for i, layer := range r.Layers {
		layers[i], names[i] = ports.FeatureLayer{Name: layer.Name, Shape: layer.Features.Layout().Shape}, layer.Name
	}
	if trained := r.Weights.Layer; r.Weights.Generator == r.Generator {
		if len(layers) > 1 || layers[0].Name != trained.Name {
			return nil, ports.BadInput("the generator's weights invert layer %s of %s, not %q", trained.Name, r.Weights.Backbone, names)
		}
		if err := fit(&layers[0], trained.Shape, "the generator was trained on"); err != nil {
			return nil, err
		}
	}
	if r.Backbone == nil {
		return layers, nil
	}
	shapes, err := features.Shapes(ctx, r.Backbone, names)
	for i := 0; err == nil && i < len(layers); i++ {
		err = fit(&layers[i], shapes[i], "backbone "+r.Backbone.Spec().Backbone+" gives")
	}
	return layers, err
}

// fit gives flattened features their shape. Those with other axes, such as channels last, do not fit.
func fit(layer *ports.FeatureLayer, shape []int, whose string) error {
	have, want := axes(layer.Shape), axes(shape)
	if layer.Units() != (ports.FeatureLayer{Shape: shape}).Units() || len(have) > 1 && !slices.Equal(have, want) {
		return ports.BadInput("the features of layer %s have the shape %v after their first axis, which counts the samples, but %s %v", layer.Name, layer.Shape, whose, shape)
	}
	layer.Shape = shape
	return nil
}

// axes leaves out those of length 1.
func axes(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 })
}

// align gives, for each layer, the row of each of the first layer's samples.
func align(layers []Layer) ([][]int, error) {
	first, rows := layers[0].Features.Layout(), make([][]int, len(layers))
	for i, layer := range layers {
		layout := layer.Features.Layout()
		if layout.Samples != first.Samples {
			return nil, ports.BadInput("layer %s has %d samples, but layer %s has %d", layer.Name, layout.Samples, layers[0].Name, first.Samples)
		}
		var err error
		if rows[i], err = matchRows(first, layout); err != nil {
			return nil, ports.BadInput("layer %s, beside layer %s: %w", layer.Name, layers[0].Name, err)
		}
	}
	return rows, nil
}
