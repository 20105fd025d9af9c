package diffusion

import (
	"context"
	"errors"
	"math"

	"github.com/percept-vision/percept/plugins/generators/diffusion/unet"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/generator"
)

// scaling lets one learning rate serve any layer, whatever its size and range.
type scaling struct {
	means []float32
	gain  float32
}

func newScaling(ctx context.Context, job *sdk.GeneratorJob) (scaling, error) {
	means, deviation, err := generator.Moments(ctx, job)
	// Adam moves every weight at one pace, so a layer of many units would swing the embedding further.
	const manyUnits = 256
	return scaling{means, float32(min(1, math.Sqrt(manyUnits/float64(len(means)))) / deviation)}, err
}

func (s scaling) apply(features []float32) []float32 {
	scaled := make([]float32, len(features))
	for i, value := range features {
		scaled[i] = (value - s.means[i%len(s.means)]) * s.gain
	}
	return scaled
}

// fold makes the layer that learned on scaled features read them as they are, so that the saved
// weights have the published layout and nothing more.
func (s scaling) fold(variables *generator.Variables, prefix string) error {
	weightName, biasName := prefix+unet.FeatureLayer+".weight", prefix+unet.FeatureLayer+".bias"
	weight, err := variables.Get(weightName)
	if err != nil {
		return err
	}
	bias, err := variables.Get(biasName)
	if err != nil {
		return err
	}
	for out := range bias.Values {
		row, offset := weight.Row(out), 0.0
		for unit, mean := range s.means {
			row[unit] *= s.gain
			offset += float64(row[unit]) * float64(mean)
		}
		bias.Values[out] -= float32(offset)
	}
	return errors.Join(variables.Set(weightName, weight.Values), variables.Set(biasName, bias.Values))
}
