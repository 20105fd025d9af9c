package likeness

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// pixelLayer cannot be the name of a network's layer.
const pixelLayer = ""

type decodedLayer struct {
	name    string
	decoder int
}

// predictions have a row of units for each trial, end to end.
type predictions map[decodedLayer][]float32

// features gives the rows of a layer, for the trials at hand.
type features func(layer string) []float32

func (p predictions) of(c candidate) features {
	return func(layer string) []float32 { return p[decodedLayer{layer, c.decoder}] }
}

// decode appends what some candidates need of a fold's test trials. With a shuffler, the training
// stimuli first swap their features.
func (c *contest) decode(ctx context.Context, fold crossval.Fold, shuffler *rand.Rand, candidates []candidate, into predictions) error {
	stimuli, learnt := lists.Number(c.stimuli(fold.Training))
	if shuffler != nil {
		learnt = lists.Pick(learnt, shuffler.Perm(len(learnt)))
	}
	needed, units := neededDecoders(candidates), 0
	for layer := range needed {
		units += c.targets[layer].Shape[1]
	}
	session, err := decoding.Begin(ctx, c.plugin, c.Brain, c.rows(fold.Training), c.Voxels, stimuli, units)
	if err != nil {
		return err
	}
	defer session.Close()
	activity, err := decoding.ReadActivity(ctx, c.Brain, decoding.Singly(c.rows(fold.Test)), c.Voxels)
	if err != nil {
		return err
	}
	for _, layer := range slices.Sorted(maps.Keys(needed)) {
		var variants []ports.Variant
		for _, options := range lists.Pick(c.decoders, needed[layer]) {
			variants = append(variants, ports.Variant{Area: c.Voxels, Options: options})
		}
		predicted, err := crossval.Predict(ctx, session, activity, crossval.Rows(c.targets[layer], learnt), variants)
		if err != nil {
			return err
		}
		for v, decoder := range needed[layer] {
			key := decodedLayer{layer, decoder}
			into[key] = append(into[key], predicted[v].Values...)
		}
	}
	return nil
}

// neededDecoders is by layer.
func neededDecoders(candidates []candidate) map[string][]int {
	needed := map[string][]int{}
	for _, c := range candidates {
		for _, layer := range c.layers() {
			needed[layer] = lists.AppendNew(needed[layer], c.decoder)
		}
	}
	return needed
}

// means answers each test trial with the mean of the training stimuli of its group, or of all if it has none.
func (c *contest) means(fold crossval.Fold, group func(Trial) string) features {
	return func(layer string) (rows []float32) {
		known := map[string][]float32{}
		for _, own := range field(c, fold.Test, group) {
			if known[own] == nil {
				alike := slices.DeleteFunc(slices.Clone(fold.Training), func(trial int) bool { return group(c.Trials[trial]) != own })
				if len(alike) == 0 {
					alike = fold.Training
				}
				_, stimuli := lists.Number(c.stimuli(alike))
				known[own], _ = crossval.Moments(crossval.Rows(c.targets[layer], stimuli))
			}
			rows = append(rows, known[own]...)
		}
		return rows
	}
}
