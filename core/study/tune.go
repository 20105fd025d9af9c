package study

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

func (s *Study) tunedUnits() (units int) {
	for _, layer := range s.layers {
		units += min(layer.Units(), crossval.MostTunedUnits)
	}
	return units
}

// tune tries the candidates in every fold, before any session of the fits takes memory.
func (r *subjectRun) tune(ctx context.Context) error {
	inner := 0
	for _, fold := range r.sub.folds {
		inner += len(fold.inner)
	}
	task := ports.Counting(r.lab.Progress, "units").Start("Tuning "+r.sub.name, inner*r.tunedUnits())
	defer task.End()
	for fold := range r.sub.folds {
		if _, err := r.choose(ctx, fold, func(folds int) { task.Advance(folds * r.tunedUnits()) }); err != nil {
			return err
		}
	}
	return nil
}

// choose gives a fold's choices, layer after layer. It fits nothing once the subject is tuned.
func (r *subjectRun) choose(ctx context.Context, number int, advance func(folds int)) (choices []Choice, err error) {
	fold := r.sub.folds[number]
	if fold.inner == nil {
		return nil, nil
	}
	layers, err := crossval.Search{
		Decoder: r.decoder, Candidates: r.candidates, Brain: &r.sub.brain, Areas: r.sub.brain.areas,
		Rows: fold.Training, Stimuli: column(r.sub, fold.Training, stimulusOf), Folds: fold.inner,
		Advance: advance, Parts: resume.Under(r.archive, tuningPart(r.sub.name), fmt.Sprint(number)),
	}.Choose(ctx, func() ([]ports.Array, error) { return r.tunedTargets(ctx) })
	for l, areas := range layers {
		for a, choice := range areas {
			choices = append(choices, Choice{Cell: r.cell(r.sub, a, l), Fold: number + 1, Choice: choice})
		}
	}
	return choices, err
}

func (r *subjectRun) tunedTargets(ctx context.Context) ([]ports.Array, error) {
	for l := len(r.tuned); l < len(r.layers); l++ {
		targets, err := crossval.SampleUnits(r.layers[l].Units(), r.config.Seed, func(first, count int) (ports.Array, error) { return r.sub.targets(ctx, l, first, count) })
		if err != nil {
			return nil, err
		}
		r.tuned = append(r.tuned, targets)
	}
	return r.tuned, nil
}

// beginFold begins a session with the options that were chosen.
func (r *subjectRun) beginFold(ctx context.Context, fold int) (foldFit, error) {
	choices, err := r.choose(ctx, fold, func(int) {})
	if err != nil {
		return foldFit{}, err
	}
	variants := r.sameOptions(r.sub, r.candidates[0])
	for l := 0; l < len(variants) && choices != nil; l++ {
		variants[l] = variantsOf(r.sub, func(area int) ports.Options { return choices[l*len(r.config.Areas)+area].Chosen })
	}
	return r.begin(ctx, r.sub, fold, variants)
}
