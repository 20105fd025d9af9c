package reconstruct

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/percept-vision/percept/ports"
)

const (
	// mostErrors bounds the values that DecodingErrors holds, to 4 GB.
	mostErrors = 1 << 30
	mostDraws  = 100_000
)

// DecodingErrors is what decoding added to each unit in each trial, [trials, units]. A trial is matched
// to its stimulus by label. Give trials with no illusion, rescaled as they are for a generator.
func DecodingErrors(ctx context.Context, decoded, truth ports.Features) (ports.Array, error) {
	trials, stimuli := decoded.Layout(), truth.Layout()
	switch {
	case trials.Units() != stimuli.Units():
		return ports.Array{}, ports.BadInput("the decoded features have %d units, and the true ones %d", trials.Units(), stimuli.Units())
	case trials.Samples < 2:
		return ports.Array{}, ports.BadInput("noise cannot be drawn from fewer than two decoded trials")
	case trials.Samples*trials.Units() > mostErrors:
		return ports.Array{}, ports.BadInput("%d trials of %d units are more than the %d values that noise is drawn from: give fewer trials", trials.Samples, trials.Units(), mostErrors)
	}
	rows, err := matchRows(stimulusLabels(trials, stimuli), stimuli)
	if err != nil {
		return ports.Array{}, ports.BadInput("the true features of the decoded trials: %w", err)
	}
	errors := ports.Array{Shape: []int{trials.Samples, trials.Units()}, Values: make([]float32, trials.Samples*trials.Units())}
	own := make([]float32, trials.Units())
	for trial, row := range rows {
		if err = decoded.Read(ctx, []int{trial}, 0, len(own), errors.Row(trial)); err == nil {
			err = truth.Read(ctx, []int{row}, 0, len(own), own)
		}
		if err != nil {
			return ports.Array{}, err
		}
		for unit, value := range own {
			errors.Row(trial)[unit] -= value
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
