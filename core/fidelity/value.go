package fidelity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stats"
)

// Value is a measure, with what the jackknife needs to say how it depends on the stimuli.
type Value struct {
	// Mean is NaN where the measure has no meaning, as for the correlation of a constant.
	Mean float64
	// without is the measure with each stimulus left out.
	without     []float64
	least, most float64
}

// Estimate gives the jackknife's 95% interval over the stimuli, or nil if there is no value. For a
// mean over stimuli that have equally many samples, this is Student's interval.
func (v Value) Estimate() *results.Estimate {
	if math.IsNaN(v.Mean) {
		return nil
	}
	n := float64(len(v.without))
	if n < 2 || slices.ContainsFunc(v.without, math.IsNaN) {
		return &results.Estimate{Mean: v.Mean, Low: v.least, High: v.most}
	}
	deviation := stat.StdDev(v.without, nil)
	if deviation < tie {
		low, high := stats.Unanimous(stats.Tail95, n, v.Mean, v.least, v.most)
		return &results.Estimate{Mean: v.Mean, Low: low, High: high}
	}
	reach := stats.Student(stats.Tail95, n) * deviation * (n - 1) / math.Sqrt(n)
	return &results.Estimate{Mean: v.Mean, Low: max(v.least, v.Mean-reach), High: min(v.most, v.Mean+reach)}
}

// Lead is the paired difference from a rival on the same samples. A rival that has no value
// correlates with nothing, and counts as 0.
func (v Value) Lead(rival Value) Value {
	if math.IsNaN(rival.Mean) {
		return v
	}
	lead := Value{Mean: v.Mean - rival.Mean, least: v.least - rival.most, most: v.most - rival.least}
	for i, own := range v.without {
		lead.without = append(lead.without, own-rival.without[i])
	}
	return lead
}

// Average pools several predictions of the same samples.
func Average(all []Scores) Scores {
	pooled, n := Scores{}, float64(len(all))
	for measure, first := range all[0] {
		sum := Value{without: make([]float64, len(first.without)), least: first.least, most: first.most}
		for _, scores := range all {
			sum.Mean += scores[measure].Mean / n
			for i, value := range scores[measure].without {
				sum.without[i] += value / n
			}
		}
		pooled[measure] = sum
	}
	return pooled
}

// mean averages over samples, and has a tally for each stimulus.
type mean []tally

func newMean(stimuli int) mean { return make(mean, stimuli) }

func (m mean) add(stimulus int, value float64) { m[stimulus].add(value) }

func (m mean) value() Value {
	var all tally
	for _, own := range m {
		all.total, all.count = all.total+own.total, all.count+own.count
	}
	v := Value{Mean: all.mean(), least: -1, most: 1}
	for _, own := range m {
		v.without = append(v.without, tally{all.total - own.total, all.count - own.count}.mean())
	}
	return v
}
