package reconstruct

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/ports"
)

const (
	// mostErrors bounds the values that DecodingErrors holds, to 4 GB.
	mostErrors = 1 << 30
	mostDraws  = 100_000
)

// WithoutIllusion finds, by their labels, the trials whose errors may be the noise. The colour illusions'
// controls serve only if no other stimuli do, and abutting lines never: their errors would draw the line.
func WithoutIllusion(labels []string) []int {
	var others, controls []int
	for trial, label := range labels {
		if shown, known := illusion.InName(label); !known {
			others = append(others, trial)
		} else if shown.Family != illusion.Lines && shown.Role != illusion.Illusion {
			controls = append(controls, trial)
		}
	}
	if len(others) > 1 {
		return others
	}
	return controls
}

func (r Request) noiseWarnings() []Warning {
	if r.NoiseDraws == 0 {
		return nil
	}
	decoded := r.Layers[0].Decoded.Layout()
	if left := decoded.Samples - len(WithoutIllusion(Labels(decoded))); left > 0 {
		return []Warning{{-1, fmt.Sprintf("%d of the %d decoded trials were left out of the noise, which must hold no illusion", left, decoded.Samples)}}
	}
	return nil
}

// DecodingErrors is what decoding added to each unit in each trial without an illusion, [trials, units].
// A trial is matched to its stimulus by label. Give them rescaled, as they are for a generator.
func DecodingErrors(ctx context.Context, decoded, truth ports.Features) (ports.Array, error) {
	trials, stimuli := decoded.Layout(), truth.Layout()
	plain := WithoutIllusion(Labels(trials))
	switch {
	case trials.Units() != stimuli.Units():
		return ports.Array{}, ports.BadInput("the decoded features have %d units, and the true ones %d", trials.Units(), stimuli.Units())
	case len(plain) < 2:
		return ports.Array{}, ports.BadInput("noise cannot be drawn from fewer than two decoded trials without an illusion")
	case len(plain)*trials.Units() > mostErrors:
		return ports.Array{}, ports.BadInput("%d trials of %d units are more than the %d values that noise is drawn from: give fewer trials", len(plain), trials.Units(), mostErrors)
	}
	rows, err := matchRows(stimulusLabels(trials, stimuli), stimuli)
	if err != nil {
		return ports.Array{}, ports.BadInput("the true features of the decoded trials: %w", err)
	}
	errors := ports.Array{Shape: []int{len(plain), trials.Units()}, Values: make([]float32, len(plain)*trials.Units())}
	own := make([]float32, trials.Units())
	for i, trial := range plain {
		if err = decoded.Read(ctx, []int{trial}, 0, len(own), errors.Row(i)); err == nil {
			err = truth.Read(ctx, rows[trial:][:1], 0, len(own), own)
		}
		if err != nil {
			return ports.Array{}, err
		}
		for unit, value := range own {
			errors.Row(i)[unit] -= value
		}
	}
	return errors, nil
}

// trialSuffix is what tells the single trials of one stimulus apart.
var trialSuffix = regexp.MustCompile(`_trial\d+$`)

func stimulusLabels(trials, stimuli ports.FeatureLayout) ports.FeatureLayout {
	trials.Labels = slices.Clone(trials.Labels)
	for i, label := range trials.Labels {
		if !slices.Contains(stimuli.Labels, label) {
			trials.Labels[i] = trialSuffix.ReplaceAllString(label, "")
		}
	}
	return trials
}

// Noisy is the control for noise that does not depend on the stimulus. Each sample comes so many
// times in a row, and each time every unit gets its own error from a trial drawn at random.
func Noisy(source ports.Features, errors ports.Array, draws int, seed uint64) (ports.Features, error) {
	own := source.Layout()
	if draws < 1 || draws > mostDraws {
		return nil, ports.BadInput("the draws of noise must be from 1 to %d, not %d", mostDraws, draws)
	}
	if own.Units() != errors.Shape[1] {
		return nil, ports.BadInput("the features have %d units, and their noise %d", own.Units(), errors.Shape[1])
	}
	layout := ports.FeatureLayout{Samples: own.Samples * draws, Shape: own.Shape}
	for _, label := range Labels(own) {
		for draw := range draws {
			layout.Labels = append(layout.Labels, fmt.Sprintf("%s_noise%02d", label, draw+1))
		}
	}
	seeds := sampleSeeds(layout, seed)
	return byRows{layout, func(ctx context.Context, sample int) ([]float32, error) {
		row, err := readRows(ctx, source, []int{sample / draws})
		random := rand.New(rand.NewPCG(seeds[sample], uint64(len(row.Values))))
		for unit := range row.Values {
			row.Values[unit] += errors.Row(random.IntN(errors.Shape[0]))[unit]
		}
		return row.Values, err
	}}, nil
}
