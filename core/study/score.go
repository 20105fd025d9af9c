package study

import (
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/ports"
)

// noArea is the area of a predictor that reads no brain data.
const noArea = -1

// entrant is one predictor, as it is scored on one sheet.
type entrant struct {
	area      int
	predictor Predictor
	*fidelity.Scorer
	// pixels has the predictions for the gallery's probes, if the layer has one.
	pixels [][]float32
}

// tally scores one layer on one sheet, and stores what the decoders predict.
type tally struct {
	sheet
	// entrants has each area's decoder and shuffles, and then the means.
	entrants []entrant
	writers  []guessWriter
	// pictured counts in the scored probes, and truePixels has their stimuli.
	pictured   []int
	truePixels [][]float32
}

// guessWriter stores one of the guesses.
type guessWriter struct {
	ports.FeatureWriter
	area, order int
}

// score goes through a layer's units, and asks guess for the predictions of some areas.
func (r *subjectRun) score(ctx context.Context, layer int, areas []int, guess func(first int, targets ports.Array) (guesses, error)) error {
	tallies := make([]*tally, len(r.sub.sheets))
	for i, sheet := range r.sub.sheets {
		tallies[i] = r.newTally(sheet, layer, areas)
		layout := ports.FeatureLayout{Samples: len(sheet.all), Shape: r.layers[layer].Shape}
		for _, p := range sheet.all {
			layout.Labels = append(layout.Labels, r.sub.probes[p].name)
		}
		for a, area := range areas {
			for order, predictor := range []Predictor{Decoded, Shuffled} {
				place := r.predictedPlace(r.cell(r.sub, area, layer), sheet.trials, predictor)
				if place == "" {
					continue
				}
				writer, err := r.lab.Files.CreateFeatures(place, layout)
				if err != nil {
					return err
				}
				defer writer.Close()
				tallies[i].writers = append(tallies[i].writers, guessWriter{writer, a, order})
			}
		}
	}
	if err := r.blocks(ctx, r.sub, layer, func(first int, targets ports.Array) error {
		predicted, err := guess(first, targets)
		if err != nil {
			return err
		}
		ref, all := r.refer(targets), slices.Concat(predicted...)
		for _, baseline := range r.config.meanBaselines() {
			all = append(all, ref.means[baseline])
		}
		for _, t := range tallies {
			t.add(targets, all, ref.scales)
			for _, writer := range t.writers {
				if err := writer.WriteUnits(first, crossval.Rows(predicted[writer.area][writer.order], t.all).Values); err != nil {
					return err
				}
			}
		}
		return nil
	}); err != nil {
		return err
	}
	for _, t := range tallies {
		for _, writer := range t.writers {
			if err := writer.Commit(ctx); err != nil {
				return err
			}
		}
		r.addScores(t, layer, areas)
		r.addGallery(t, layer)
	}
	return nil
}

func (r *subjectRun) newTally(sheet sheet, layer int, areas []int) *tally {
	t := &tally{sheet: sheet}
	if r.config.Layers[layer].Picture != nil {
		t.pictured = sheet.picture()
		t.truePixels = make([][]float32, len(t.pictured))
	}
	enter := func(area int, predictors ...Predictor) {
		for _, predictor := range predictors {
			t.entrants = append(t.entrants, entrant{area, predictor, fidelity.NewScorer(sheet.shown, len(sheet.stimuli)), make([][]float32, len(t.pictured))})
		}
	}
	for _, area := range areas {
		enter(area, Decoded)
		enter(area, slices.Repeat([]Predictor{Shuffled}, r.config.Evaluation.Shuffles)...)
	}
	enter(noArea, r.config.meanBaselines()...)
	return t
}

// add takes some units of every stimulus, and of every probe as each entrant predicts them.
func (t *tally) add(targets ports.Array, predicted []ports.Array, scales []fidelity.Scale) {
	truth, scales := crossval.Rows(targets, t.stimuli), lists.Pick(scales, t.scored)
	for i, p := range t.pictured {
		t.truePixels[i] = append(t.truePixels[i], truth.Row(t.shown[p])...)
	}
	_ = parallel.Each(context.Background(), len(t.entrants), func(e int) error {
		entrant, own := t.entrants[e], crossval.Rows(predicted[e], t.scored)
		for i, p := range t.pictured {
			entrant.pixels[i] = append(entrant.pixels[i], own.Row(p)...)
		}
		entrant.Add(own, truth, scales)
		return nil
	})
}

func (r *subjectRun) addScores(t *tally, layer int, areas []int) {
	scores := make([]fidelity.Scores, len(t.entrants))
	for e, entrant := range t.entrants {
		scores[e] = entrant.Scores()
	}
	for _, area := range areas {
		own := map[Predictor][]fidelity.Scores{}
		for e, entrant := range t.entrants {
			if entrant.area == area || entrant.area == noArea {
				own[entrant.predictor] = append(own[entrant.predictor], scores[e])
			}
		}
		for _, predictor := range slices.Concat([]Predictor{Decoded, Shuffled}, r.config.meanBaselines()) {
			pooled := fidelity.Average(own[predictor])
			if predictor == TrainingMean {
				// It varies only between folds, and against the truth, so even noise would beat it.
				pooled[fidelity.Profile] = fidelity.Value{Mean: math.NaN()}
			}
			for _, measure := range fidelity.Measures() {
				score := Score{
					Cell: r.cell(r.sub, area, layer), Trials: t.trials, Predictor: predictor, Measure: measure,
					Size: Size{Samples: len(t.scored), Stimuli: len(t.stimuli)}, Value: pooled[measure].Estimate(),
				}
				if predictor != Decoded {
					score.Lead = own[Decoded][0][measure].Lead(pooled[measure]).Estimate()
				}
				r.Scores = append(r.Scores, score)
			}
		}
	}
}
