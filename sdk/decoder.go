package sdk

import (
	"cmp"
	"context"

	"github.com/percept-vision/percept/ports"
)

// Training is the brain activity that a decoder learns from.
type Training struct {
	Samples, Voxels int
	// Brain is [Samples, Voxels], as it was measured.
	Brain []float64
	// Stimuli gives each sample's row in the targets. Every row has a sample.
	Stimuli []int
	// Units is about how many all the fits will have together, or 0 if that is not known.
	Units int
	// Compute is the host's device.
	Compute ports.Compute
}

// Variant is one way to fit: on some voxels, in rising order, with some options.
type Variant[O any] struct {
	Area    []int
	Options O
}

// Fitter is a decoder that is ready for one Training. Its methods are called one at a time. No bit
// of a fit may depend on the fits before it, since a resumed run leaves those out.
type Fitter[O any] interface {
	// Fit takes some units' values, [stimuli, units], and returns their decoders in each variant.
	Fit(ctx context.Context, targets ports.Array, variants []Variant[O]) ([]ports.LinearUnits, error)
	Close()
}

// DecoderPlugin is a plugin that fits decoders. The host lends it a device. A test calls UseCompute itself.
type DecoderPlugin interface {
	Plugin
	ports.Decoder
	ports.ComputeUser
}

// Decoder makes a plugin from a function that prepares what all the fits on one Training share.
func Decoder[O any](info Info, defaults O, begin func(ctx context.Context, training Training) (Fitter[O], error)) DecoderPlugin {
	return &decoder[O]{base: newBase(ports.KindDecoder, info, defaults), begin: begin}
}

type decoder[O any] struct {
	base[O]
	begin  func(context.Context, Training) (Fitter[O], error)
	device ports.Compute
}

func (d *decoder[O]) UseCompute(device ports.Compute) { d.device = device }

func (d *decoder[O]) Begin(ctx context.Context, given ports.Training) (ports.Fitter, error) {
	samples := len(given.Stimuli)
	training := Training{Samples: samples, Voxels: given.Voxels, Brain: make([]float64, samples*given.Voxels), Stimuli: given.Stimuli, Units: given.Units, Compute: d.device}
	err := given.Read(training.Brain)
	if err != nil {
		return nil, err
	}
	f := fitter[O]{options: d.options}
	mistake := guard(func() { f.Fitter, err = d.begin(ctx, training) })
	return f, cmp.Or(mistake, err)
}

type fitter[O any] struct {
	Fitter[O]
	options optionSet[O]
}

func (f fitter[O]) Fit(ctx context.Context, targets ports.Array, given []ports.Variant) (fitted []ports.LinearUnits, err error) {
	variants := make([]Variant[O], len(given))
	for i, variant := range given {
		variants[i].Area = variant.Area
		if variants[i].Options, err = f.options.decode(variant.Options); err != nil {
			return nil, err
		}
	}
	mistake := guard(func() { fitted, err = f.Fitter.Fit(ctx, targets, variants) })
	return fitted, cmp.Or(mistake, err)
}
