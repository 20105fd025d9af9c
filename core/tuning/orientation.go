package tuning

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stats"
)

// The patterns of one pair of phases, each at every orientation and with either phase first.
const (
	unbroken = iota
	abutting
	abuttingWithLine
	kinds

	picturesPerPair = kinds * illusion.Orientations * 2
)

// Orientation is the tuning of a layer's units that prefer one orientation of a real line.
type Orientation struct {
	Layer string `json:"layer"`
	Units int    `json:"units"`
	// Chosen is the mean number of units for a pair of phases, over all orientations.
	Chosen float64 `json:"chosen"`
	// Unbroken answers the patterns that chose the units. The curves are nil if none was chosen.
	Unbroken *Curve `json:"unbroken"`
	Illusion *Curve `json:"illusion"`
	Positive *Curve `json:"positive"`
}

// Curve describes the chosen units' answers to one kind of pattern. Its intervals are over pairs of phases.
type Curve struct {
	// Activations are at 0°, 15°, … 165° anticlockwise from each unit's preferred orientation.
	Activations []stats.Mean `json:"activations"`
	// Agreement is the share of units that answer most at that orientation. Chance is 1 in 12.
	Agreement stats.Mean `json:"agreement"`
}

// tuned is one unit's activation at each orientation.
type tuned [illusion.Orientations]float64

// pairResult holds sums over the units that one pair of phases chose.
type pairResult struct {
	chosen      int
	activations [kinds]tuned
	agreement   [kinds]float64
}

func (p probe) orientation(ctx context.Context) ([]Orientation, error) {
	random, results, pairs := rand.New(rand.NewPCG(p.Seed, 0)), make([]Orientation, len(p.Layers)), make([][]pairResult, len(p.Layers))
	for range p.Pairs {
		layers, err := p.respond(ctx, concentric(p.observer.Size(), random.Float64(), random.Float64()))
		if err != nil {
			return nil, err
		}
		for l, r := range layers {
			results[l].Layer, results[l].Units = p.Layers[l], len(r[0])
			if pair := p.tune(r); pair.chosen > 0 {
				pairs[l], results[l].Chosen = append(pairs[l], pair), results[l].Chosen+float64(pair.chosen)
			}
		}
		p.task.Advance(picturesPerPair)
	}
	for l := range results {
		if r := &results[l]; r.Chosen > 0 {
			r.Chosen /= float64(p.Pairs)
			r.Unbroken, r.Illusion, r.Positive = curve(pairs[l], unbroken), curve(pairs[l], abutting), curve(pairs[l], abuttingWithLine)
		}
	}
	return results, nil
}

func concentric(size int, phase1, phase2 float64) (pictures []picture.Picture) {
	rings := [2]illusion.Rings{illusion.NewRings(size, phase1), illusion.NewRings(size, phase2)}
	for kind := range kinds {
		for step := range illusion.Orientations {
			for i, first := range rings {
				second := rings[1-i]
				if kind == unbroken {
					second = first
				}
				pictures = append(pictures, first.Abut(second, step*illusion.OrientationStep, kind != abutting))
			}
		}
	}
	return pictures
}

// of gives a unit's answers with each phase first, and their mean.
func (r responses) of(unit, kind int) (first, second, mean tuned) {
	for step := range mean {
		at := (kind*illusion.Orientations + step) * 2
		first[step], second[step] = r[at][unit], r[at+1][unit]
		mean[step] = (first[step] + second[step]) / 2
	}
	return first, second, mean
}

// peakAt is 1 if the answer is largest at this step alone, a part of 1 in a tie, and else 0.
func (t tuned) peakAt(step int) float64 {
	if t[step] < slices.Max(t[:]) {
		return 0
	}
	return 1 / float64(floats.Count(func(value float64) bool { return value == t[step] }, t[:]))
}

func (p probe) tune(r responses) (pair pairResult) {
	var preferring [illusion.Orientations][]candidate
	for unit := range r[0] {
		first, second, mean := r.of(unit, unbroken)
		if step := floats.MaxIdx(first[:]); first.peakAt(step) == 1 && second.peakAt(step) == 1 {
			preferring[step] = append(preferring[step], candidate{unit, mean[step] - (floats.Sum(mean[:])-mean[step])/(illusion.Orientations-1)})
		}
	}
	for preferred, candidates := range preferring {
		for _, c := range p.strongest(candidates, len(r[0])) {
			pair.chosen++
			for kind := range kinds {
				_, _, mean := r.of(c.unit, kind)
				pair.agreement[kind] += mean.peakAt(preferred)
				floats.Add(pair.activations[kind][:], slices.Concat(mean[preferred:], mean[:preferred]))
			}
		}
	}
	return pair
}

func curve(pairs []pairResult, kind int) *Curve {
	over := func(sum func(pairResult) float64) stats.Mean {
		means := make([]float64, len(pairs))
		for i, pair := range pairs {
			means[i] = sum(pair) / float64(pair.chosen)
		}
		return stats.MeanOf(means)
	}
	c := &Curve{Agreement: over(func(pair pairResult) float64 { return pair.agreement[kind] })}
	for step := range illusion.Orientations {
		c.Activations = append(c.Activations, over(func(pair pairResult) float64 { return pair.activations[kind][step] }))
	}
	return c
}
