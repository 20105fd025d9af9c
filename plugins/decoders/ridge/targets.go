package ridge

import (
	"math"

	"github.com/percept-vision/percept/ports"
)

// targets is a block of units, [stimuli, units].
type targets struct {
	ports.Array
	units int
	// mean and length, the norm about the mean, count every trial. stimulusMean counts each stimulus once.
	mean, length, stimulusMean []float64
}

func newTargets(b *brain, values ports.Array) *targets {
	units := values.Shape[1]
	t := &targets{values, units, make([]float64, units), make([]float64, units), make([]float64, units)}
	for stimulus, trials := range b.trials {
		for unit, y := range t.Row(stimulus) {
			t.mean[unit] += float64(y) * float64(len(trials))
			t.stimulusMean[unit] += float64(y)
		}
	}
	for unit := range units {
		t.mean[unit] /= float64(b.Samples)
		t.stimulusMean[unit] /= float64(len(b.trials))
	}
	for stimulus, trials := range b.trials {
		for unit, y := range t.Row(stimulus) {
			d := float64(y) - t.mean[unit]
			t.length[unit] += d * d * float64(len(trials))
		}
	}
	for unit, squared := range t.length {
		t.length[unit] = math.Sqrt(squared)
	}
	return t
}

// at is a unit's centred value for a stimulus.
func (t *targets) at(stimulus, unit int) float64 {
	return float64(t.Values[stimulus*t.units+unit]) - t.mean[unit]
}

// centred returns all the centred values, in the buffer if they fit.
func (t *targets) centred(buffer []float32) []float32 {
	buffer = resized(buffer, len(t.Values))
	for start := 0; start < len(buffer); start += t.units {
		for unit, mean := range t.mean {
			buffer[start+unit] = float32(float64(t.Values[start+unit]) - mean)
		}
	}
	return buffer
}
