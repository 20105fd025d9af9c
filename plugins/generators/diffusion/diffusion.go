// Package diffusion is the generator that turns noise into a picture, step by step, steered by the
// features of one layer (Cheng et al. 2023, Science Advances 9, eadj3906).
package diffusion

import (
	"fmt"
	"math/rand/v2"

	"github.com/percept-vision/percept/plugins/generators/diffusion/process"
	"github.com/percept-vision/percept/plugins/generators/diffusion/unet"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// Plugin is the generator "diffusion". Its defaults are the paper's.
var Plugin = sdk.Generator(
	sdk.Info{Name: "diffusion", Version: "1.0.0", Summary: "A diffusion model, conditioned on the features of one layer"},
	options{
		Shape: unet.Published(), Predicts: string(process.Noise), Sampler: ancestral, SamplingSteps: 400,
		Training: generator.Training{Steps: 1_000_000, Batch: 128, Rate: 1e-4}, Dropout: 0.1, Average: 0.9999,
	},
	generate, train,
)

const ancestral, ddim = "ancestral", "ddim"

type options struct {
	unet.Shape
	Predicts      string `option:"predicts" help:"what the network was or is to be trained to give: noise, or velocity, which learns far sooner"`
	Sampler       string `option:"sampler" help:"ancestral, which adds noise in each step, or ddim, which does not"`
	SamplingSteps int    `option:"sampling_steps" min:"2" max:"4000" help:"steps from noise to a picture"`
	generator.Training
	Dropout float64 `option:"dropout" min:"0" max:"0.9" help:"dropout in training"`
	Average float64 `option:"average" min:"0" max:"1" help:"the most decay of the moving average of the weights, which is what is saved; 0 saves the last"`
}

func (o options) Validate() error {
	if o.Sampler != ancestral && o.Sampler != ddim {
		return fmt.Errorf("option sampler must be %s or %s, not %q", ancestral, ddim, o.Sampler)
	}
	if target := process.Target(o.Predicts); target != process.Noise && target != process.Velocity {
		return fmt.Errorf("option predicts must be %s or %s, not %q", process.Noise, process.Velocity, o.Predicts)
	}
	return o.Shape.Validate()
}

func newDesign(job *sdk.GeneratorJob, shape unet.Shape, batch int) (Design, error) {
	if len(job.Layers) != 1 {
		return Design{}, ports.BadInput("it takes the features of one layer, not of %d", len(job.Layers))
	}
	return Design{Shape: shape, Units: job.Layers[0].Units(), Batch: batch}, nil
}

// newNoise is a stream apart from those that shuffle examples and key dropout, which count from 0.
func newNoise(seed uint64) *rand.PCG { return rand.NewPCG(seed, 1<<63) }

func drawGaussian(values []float32, noise *rand.Rand) {
	for i := range values {
		values[i] = float32(noise.NormFloat64())
	}
}

// halfRange takes levels from 0 to 255 to the network's -1 to 1, and back.
const halfRange = 127.5
