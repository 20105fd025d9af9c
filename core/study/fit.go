package study

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/ports"
)

// subjectRun is the work on one subject.
type subjectRun struct {
	*Study
	sub  *subject
	task ports.Task
	// tuned has each layer's targets for tuning, once they are read.
	tuned []ports.Array
}

// foldFit decodes one fold's probes. All its areas, layers and shuffles share one session.
type foldFit struct {
	*decoding.Session
	// variants is by layer and area.
	variants   [][]ports.Variant
	activities []*decoding.Activity
	// orders has the stimuli whose features are learnt: first the true ones, and then each shuffle.
	orders [][]int
}

// guesses are predictions for some units, [probes, units], by area and then as in foldFit.orders.
type guesses [][]ports.Array

func variantsOf(sub *subject, options func(area int) ports.Options) []ports.Variant {
	variants := make([]ports.Variant, len(sub.brain.areas))
	for a, area := range sub.brain.areas {
		if variants[a].Area = area; options != nil {
			variants[a].Options = options(a)
		}
	}
	return variants
}

func (s *Study) sameOptions(sub *subject, options ports.Options) [][]ports.Variant {
	return slices.Repeat([][]ports.Variant{variantsOf(sub, func(int) ports.Options { return options })}, len(s.layers))
}

// tuneAndBegin tunes first, so that only one session holds memory at a time.
func (r *subjectRun) tuneAndBegin(ctx context.Context, fold int) (foldFit, error) {
	variants, err := r.tune(ctx, fold)
	if err != nil {
		return foldFit{}, err
	}
	return r.begin(ctx, r.sub, fold, variants)
}

func (s *Study) begin(ctx context.Context, sub *subject, number int, variants [][]ports.Variant) (fit foldFit, err error) {
	fold := sub.folds[number]
	fit.variants, fit.orders = variants, [][]int{fold.learnt}
	// A subject's shuffles are its own, whichever others are in the study.
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s %d", s.config.Seed, sub.name, number))))
	for range s.config.Evaluation.Shuffles {
		fit.orders = append(fit.orders, crossval.Pick(fold.learnt, random.Perm(len(fold.learnt))))
	}
	for _, area := range sub.brain.areas {
		activity, err := decoding.ReadActivity(ctx, &sub.brain, fold.probes, area)
		if err != nil {
			return fit, err
		}
		fit.activities = append(fit.activities, activity)
	}
	fit.Session, err = decoding.Begin(ctx, s.decoder, &sub.brain, fold.Training, sub.brain.voxels(), fold.stimuli, len(fit.orders)*s.units())
	return fit, err
}

// predict fits some units of a layer, given every stimulus's values. It also returns each area's decoders.
func (f foldFit) predict(ctx context.Context, layer int, targets ports.Array) (predicted guesses, decoders []ports.LinearUnits, err error) {
	predicted = make(guesses, len(f.activities))
	for i, order := range f.orders {
		fitted, err := f.Fit(ctx, crossval.Rows(targets, order), f.variants[layer])
		if err != nil {
			return nil, nil, err
		}
		if i == 0 {
			decoders = fitted
		}
		for a, units := range fitted {
			predicted[a] = append(predicted[a], f.activities[a].Predict(units))
		}
	}
	return predicted, decoders, nil
}

func (s *Study) units() (units int) {
	for _, layer := range s.layers {
		units += layer.Units()
	}
	return units
}

func (s *Study) tunedUnits() (units int) {
	for _, layer := range s.layers {
		units += min(layer.Units(), crossval.MostTunedUnits)
	}
	return units
}

// tune gives a fold's variants, by layer and area.
func (r *subjectRun) tune(ctx context.Context, number int) (variants [][]ports.Variant, err error) {
	fold := r.sub.folds[number]
	if fold.inner == nil {
		return r.sameOptions(r.sub, r.candidates[0]), nil
	}
	for l := len(r.tuned); l < len(r.layers); l++ {
		targets, err := crossval.SampleUnits(r.layers[l].Units(), r.config.Seed, func(first, count int) (ports.Array, error) { return r.sub.targets(ctx, l, first, count) })
		if err != nil {
			return nil, err
		}
		r.tuned = append(r.tuned, targets)
	}
	choices, err := r.search(fold).Choose(ctx, r.tuned)
	for l, areas := range choices {
		variants = append(variants, variantsOf(r.sub, func(area int) ports.Options { return areas[area].Chosen }))
		for a, choice := range areas {
			r.found.Choices = append(r.found.Choices, Choice{Cell: r.cell(r.sub, a, l), Fold: number + 1, Choice: choice})
		}
	}
	return variants, err
}

func (r *subjectRun) search(fold *fold) crossval.Search {
	return crossval.Search{
		Decoder: r.decoder, Candidates: r.candidates, Brain: &r.sub.brain, Areas: r.sub.brain.areas,
		Rows: fold.Training, Stimuli: column(r.sub, fold.Training, stimulusOf), Folds: fold.inner,
		Advance: func(folds int) { r.task.Advance(folds * r.tunedUnits()) },
	}
}
