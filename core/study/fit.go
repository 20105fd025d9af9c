package study

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// foldFit decodes one fold's probes. All its areas, layers and shuffles share one session.
type foldFit struct {
	*decoding.Session
	// variants is by layer and area.
	variants   [][]ports.Variant
	activities []*decoding.Activity
	// orders has the stimuli whose features are learnt: first the true ones, and then each shuffle.
	orders        [][]int
	keepsDecoders bool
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

func (s *Study) begin(ctx context.Context, sub *subject, number int, variants [][]ports.Variant) (fit foldFit, err error) {
	fold := sub.folds[number]
	fit.variants, fit.orders, fit.keepsDecoders = variants, [][]int{fold.learnt}, s.config.savesDecoders()
	// A subject's shuffles are its own, whichever others are in the study.
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s %d", s.config.Seed, sub.name, number))))
	for range s.config.Evaluation.Shuffles {
		fit.orders = append(fit.orders, lists.Pick(fold.learnt, random.Perm(len(fold.learnt))))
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

// fit fits some units of a layer, given every stimulus's values. It gives each area's decoders, and
// what they and their shuffles predict, by area and then as in orders.
func (f foldFit) fit(ctx context.Context, layer int, targets ports.Array) (block decoding.Block, err error) {
	block.Predicted = make([][]float32, len(f.activities)*len(f.orders))
	for i, order := range f.orders {
		fitted, err := f.Fit(ctx, crossval.Rows(targets, order), f.variants[layer])
		if err != nil {
			return block, err
		}
		if i == 0 && f.keepsDecoders {
			block.Decoders = fitted
		}
		for a, units := range fitted {
			block.Predicted[a*len(f.orders)+i] = f.activities[a].Predict(units).Values
		}
	}
	return block, nil
}

func (f foldFit) guesses(block decoding.Block, units int) guesses {
	predicted := make(guesses, len(f.activities))
	for i, values := range block.Predicted {
		area := i / len(f.orders)
		predicted[area] = append(predicted[area], ports.Array{Shape: []int{len(values) / units, units}, Values: values})
	}
	return predicted
}

func (s *Study) units() (units int) {
	for _, layer := range s.layers {
		units += layer.Units()
	}
	return units
}

func (c Config) savesDecoders() bool { return c.Save.Decoders && !c.crossValidates() }
