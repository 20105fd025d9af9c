package fidelity

import (
	"math"

	"github.com/percept-vision/percept/ports"
)

// profile averages the units' correlations, with all the stimuli and without each in turn.
type profile struct {
	samplesOf [][]int
	all       tally
	without   []tally
}

func newProfile(shown []int, stimuli int) profile {
	p := profile{samplesOf: make([][]int, stimuli), without: make([]tally, stimuli)}
	for sample, stimulus := range shown {
		p.samplesOf[stimulus] = append(p.samplesOf[stimulus], sample)
	}
	return p
}

func (p *profile) add(predicted, truth ports.Array) {
	units := make([]pairSums, predicted.Shape[1])
	addStimulus := func(stimulus int, to []pairSums) {
		own := truth.Row(stimulus)
		for _, sample := range p.samplesOf[stimulus] {
			for u, value := range predicted.Row(sample) {
				to[u].add(float64(value), float64(own[u]))
			}
		}
	}
	for stimulus := range p.samplesOf {
		addStimulus(stimulus, units)
	}
	for _, unit := range units {
		p.all.add(unit.correlation())
	}
	// A stimulus is summed a second time, and what that added is taken off the whole.
	twice := make([]pairSums, len(units))
	for stimulus := range p.samplesOf {
		copy(twice, units)
		addStimulus(stimulus, twice)
		for u, whole := range units {
			a, b := whole.a.lessExcess(twice[u].a), whole.b.lessExcess(twice[u].b)
			if a.scatter() > residue*whole.a.squares && b.scatter() > residue*whole.b.squares {
				p.without[stimulus].add(correlation(a, b, 2*whole.products-twice[u].products))
			}
		}
	}
}

// residue is the share of a sum that a subtraction can leave where there should be nothing.
const residue = 1e-10

func (s sums) lessExcess(more sums) sums {
	return sums{count: 2*s.count - more.count, total: 2*s.total - more.total, squares: 2*s.squares - more.squares}
}

func (p profile) value() Value {
	v := Value{Mean: p.all.mean(), least: -1, most: 1}
	for _, rest := range p.without {
		v.without = append(v.without, rest.mean())
	}
	return v
}

// tally is a mean that passes over NaN.
type tally struct{ total, count float64 }

func (t *tally) add(value float64) {
	if !math.IsNaN(value) {
		t.total, t.count = t.total+value, t.count+1
	}
}

func (t tally) mean() float64 { return t.total / t.count }
