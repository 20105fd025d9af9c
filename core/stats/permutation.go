package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/lists"
)

// Stratum holds values that could have fallen in either sample if the two did not differ: the trials
// of one configuration, or the two parts of one trial.
type Stratum struct{ First, Second []float64 }

// Permutation deals each stratum's values out afresh, so many times. Its p is the share of deals,
// the real one among them, whose first sample has a sum at least as large as the real one.
func Permutation(strata []Stratum, deals int, random *rand.Rand) float64 {
	type pool struct {
		values []float64
		// Only the smaller sample is drawn. If that is the second, the values are negated.
		drawn int
	}
	var pools []pool
	var observed, magnitude float64
	for _, s := range strata {
		p := pool{slices.Concat(s.First, s.Second), len(s.First)}
		if len(s.Second) < len(s.First) {
			p = pool{slices.Concat(s.Second, s.First), len(s.Second)}
			for i := range p.values {
				p.values[i] = -p.values[i]
			}
		}
		if p.drawn == 0 || slices.Min(p.values) == slices.Max(p.values) {
			continue
		}
		for _, value := range p.values[:p.drawn] {
			observed, magnitude = observed+value, magnitude+math.Abs(value)
		}
		pools = append(pools, p)
	}
	// The same values in another order must count as a tie.
	observed -= 1e-12 * magnitude
	reached := 1
	for range deals {
		sum := 0.0
		for _, p := range pools {
			for i := range p.drawn {
				j := i + random.IntN(len(p.values)-i)
				p.values[i], p.values[j] = p.values[j], p.values[i]
				sum += p.values[i]
			}
		}
		if sum >= observed {
			reached++
		}
	}
	return float64(reached) / float64(deals+1)
}

// Holm adjusts a family's p values, so that the chance of any false finding stays within the level.
func Holm(p []float64) []float64 {
	order := lists.Sequence(len(p))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = min(max(floor, float64(len(p)-rank)*p[i]), 1)
		adjusted[i] = floor
	}
	return adjusted
}
