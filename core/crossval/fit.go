package crossval

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// Tuning says how one decoder's options are chosen.
type Tuning struct {
	Grid  Grid
	Folds int
	// By is ByStimulus, ByRun, or any key of the brain data.
	By   string
	Seed uint64
}

// Fitted describes a decoder that has been saved. It has a Tuning if there was a grid.
type Fitted struct {
	decoding.FitResult
	Tuning *Choice `json:"tuning,omitempty"`
}

// Fit chooses the options in the grid by cross-validation, and then fits on all the samples.
func Fit(ctx context.Context, lab decoding.Lab, request decoding.FitRequest, tuning Tuning) (fitted Fitted, err error) {
	if len(tuning.Grid) > 0 {
		search := Search{}
		if search.Candidates, err = tuning.Grid.Candidates(ctx, lab.Plugins, request.Plugin, request.Options); err != nil {
			return fitted, err
		}
		if search.Decoder, err = lab.Plugins.Decoder(ctx, request.Plugin); err != nil {
			return fitted, err
		}
		request.Tuning = tuning
		request.Tune = func(brain ports.Brain, area []int, features ports.Features, pairs decoding.Pairs, parts ports.Parts) (ports.Options, error) {
			search.Brain, search.Areas, search.Parts = brain, [][]int{area}, parts
			choice, err := tuning.choose(ctx, search, features, pairs, lab.Progress)
			fitted.Tuning = &choice
			return choice.Chosen, err
		}
	}
	fitted.FitResult, err = lab.Fit(ctx, request)
	return fitted, err
}

func (t Tuning) choose(ctx context.Context, search Search, features ports.Features, pairs decoding.Pairs, progress ports.Progress) (Choice, error) {
	targets, err := SampleUnits(features.Layout().Units(), t.Seed, func(first, count int) (ports.Array, error) {
		block := ports.Array{Shape: []int{len(pairs.Samples), count}, Values: make([]float32, len(pairs.Samples)*count)}
		return block, features.Read(ctx, pairs.Samples, first, count, block.Values)
	})
	if err != nil {
		return Choice{}, err
	}
	groups, err := t.groups(search.Brain, pairs, targets)
	if err != nil {
		return Choice{}, err
	}
	if search.Folds, err = Folds(groups, t.Folds, t.Seed); err != nil {
		return Choice{}, err
	}
	task := progress.Start("Tuning", len(search.Folds)*targets.Shape[1])
	defer task.End()
	search.Rows, search.Stimuli, search.Advance = lists.Sequence(len(groups)), pairs.Stimuli, func(folds int) { task.Advance(folds * targets.Shape[1]) }
	choices, err := search.Choose(ctx, func() ([]ports.Array, error) { return []ports.Array{targets}, nil })
	if err != nil {
		return Choice{}, err
	}
	return choices[0][0], nil
}

// groups has what each sample must stay together with. Without labels, equal features make a stimulus.
func (t Tuning) groups(brain ports.Brain, pairs decoding.Pairs, targets ports.Array) ([]string, error) {
	switch {
	case t.By == ByRun:
		return brain.Labels(ports.RunKey)
	case t.By != ByStimulus:
		return brain.Labels(t.By)
	case pairs.Labels != nil:
		return lists.Pick(pairs.Labels, pairs.Stimuli), nil
	}
	contents := make([]string, len(pairs.Samples))
	for i := range contents {
		contents[i] = fmt.Sprint(targets.Row(i))
	}
	return lists.Pick(contents, pairs.Stimuli), nil
}
