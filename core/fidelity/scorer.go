// Package fidelity measures how well predicted features match the true ones. It takes a layer a
// block of units at a time, and keeps nothing for each unit.
package fidelity

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/percept-vision/percept/ports"
)

// Measure is one way to compare predictions with the truth.
type Measure string

const (
	// Profile is each unit's correlation over the samples, averaged over the units.
	Profile Measure = "profile"
	// Pattern is each sample's correlation over the units, averaged over the samples.
	Pattern Measure = "pattern"
	// StandardPattern is Pattern after each unit is z-scored by its training mean and deviation.
	StandardPattern Measure = "pattern_z"
	// Identification is the share of the other stimuli with which a prediction correlates less
	// than with its own. A tie counts half.
	Identification Measure = "identification"
)

// Measures lists them in the order of a report.
func Measures() []Measure { return []Measure{Profile, Pattern, StandardPattern, Identification} }

// Words names a measure within a sentence.
func (m Measure) Words() string {
	return map[Measure]string{
		Profile: "profile correlation", Pattern: "pattern correlation", StandardPattern: "z-scored pattern correlation", Identification: "identification",
	}[m]
}

// Scale is the mean and deviation of a block's units in training.
type Scale struct{ Mean, Deviation []float32 }

// Scorer gathers the measures of one set of predictions.
type Scorer struct {
	shown   []int
	stimuli int

	profile          profile
	predicted, truth []sums
	// products is samples × stimuli.
	products blas64.General
	standard []pairSums
}

// NewScorer takes the stimulus of each sample. Each of the stimuli must have a sample.
func NewScorer(shown []int, stimuli int) *Scorer {
	return &Scorer{
		shown: shown, stimuli: stimuli, profile: newProfile(shown, stimuli),
		predicted: make([]sums, len(shown)), truth: make([]sums, stimuli), standard: make([]pairSums, len(shown)),
		products: blas64.General{Rows: len(shown), Cols: stimuli, Stride: stimuli, Data: make([]float64, len(shown)*stimuli)},
	}
}

// Add takes the next units: predicted is samples × units, and truth is stimuli × units. Each
// sample has a scale, since in cross-validation each has its own training data.
func (s *Scorer) Add(predicted, truth ports.Array, scales []Scale) {
	s.profile.add(predicted, truth)
	blas64.Gemm(blas.NoTrans, blas.Trans, 1, shifted(predicted, s.predicted), shifted(truth, s.truth), 1, s.products)
	for i, stimulus := range s.shown {
		own, scale := truth.Row(stimulus), scales[i]
		for u, value := range predicted.Row(i) {
			if mean, deviation := float64(scale.Mean[u]), float64(scale.Deviation[u]); deviation > 0 {
				s.standard[i].add((float64(value)-mean)/deviation, (float64(own[u])-mean)/deviation)
			}
		}
	}
}

// shifted adds each row to its sums, and gives the values as they were summed.
func shifted(block ports.Array, rows []sums) blas64.General {
	units := block.Shape[1]
	out := blas64.General{Rows: len(rows), Cols: units, Stride: units, Data: make([]float64, len(block.Values))}
	for i := range rows {
		for u, value := range block.Row(i) {
			out.Data[i*units+u] = rows[i].add(float64(value))
		}
	}
	return out
}

// Scores has a value for each measure.
type Scores map[Measure]Value

// tie is the difference of two correlations that rounding alone can make.
const tie = 1e-12

// Scores gives the measures of all the units so far.
func (s *Scorer) Scores() Scores {
	pattern, standard, identified := newMean(s.stimuli), newMean(s.stimuli), newMean(s.stimuli)
	for i, stimulus := range s.shown {
		with := func(candidate int) float64 {
			return correlation(s.predicted[i], s.truth[candidate], s.products.Data[i*s.stimuli+candidate])
		}
		pattern.add(stimulus, with(stimulus))
		standard.add(stimulus, s.standard[i].correlation())
		own, wins := orZero(with(stimulus)), 0.0
		for other := range s.stimuli {
			if lead := own - orZero(with(other)); lead > tie {
				wins++
			} else if lead >= -tie && other != stimulus {
				wins += 0.5
			}
		}
		identified.add(stimulus, wins/float64(s.stimuli-1))
	}
	identification := identified.value()
	if s.predicted[0].count < 2 {
		identification = newMean(s.stimuli).value()
	}
	identification.least = 0
	return Scores{Profile: s.profile.value(), Pattern: pattern.value(), StandardPattern: standard.value(), Identification: identification}
}

func orZero(r float64) float64 {
	if math.IsNaN(r) {
		return 0
	}
	return r
}
