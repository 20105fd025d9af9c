package benchmark

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stats"
)

// The least differences between offsets that are worth an alarm: in a mean over conditions, and in one.
const (
	TrivialMean      = 0.02
	trivialCondition = 0.05
)

// dependence tests whether accuracy differs between the offsets of some conditions, given as forms.
// Each half of the pictures is scored at the offsets that were best and worst in the other half.
func (s Sheet) dependence(sweeps [][]int) results.Dependence {
	halves := s.halves()
	// The two halves' means are correlated, so together they are trusted no more than one alone. Half
	// of the error rate goes to the mean over conditions, and the conditions share the rest.
	judge := func(gains []int, conditions int, tail float64) results.Estimate {
		return interval(gains, conditions, -1, tail, max(1, len(gains)/2))
	}
	var d results.Dependence
	total := make([]int, len(s.Pictures))
	for i, forms := range sweeps {
		gains := make([]int, len(s.Pictures))
		for h, half := range halves {
			best, worst := s.extremes(halves[1-h], forms)
			for _, index := range half {
				gains[index] = s.right(index, best) - s.right(index, worst)
				total[index] += gains[index]
			}
		}
		if own := judge(gains, 1, stats.Tail95/2/float64(len(sweeps))); i == 0 || own.Low > d.Largest.Low {
			d.Largest, d.Condition = own, s.Forms[forms[0]].Condition
		}
	}
	d.Spread = judge(total, len(sweeps), stats.Tail95/2)
	d.Detected = d.Spread.Low > 0 || d.Largest.Low > 0
	d.Matters = d.Spread.Low > 0 && d.Spread.Mean >= TrivialMean || d.Largest.Low > 0 && d.Largest.Mean >= trivialCondition
	d.Sentence = sentence(d, len(s.Pictures))
	return d
}

func (s Sheet) right(index, form int) int {
	if s.Row(index)[form].Rank == 1 {
		return 1
	}
	return 0
}

// halves deals the pictures of each class to either side in turn.
func (s Sheet) halves() (halves [2][]int) {
	order := lists.Sequence(len(s.Pictures))
	slices.SortStableFunc(order, func(a, b int) int { return s.Pictures[a].Truth - s.Pictures[b].Truth })
	for i, index := range order {
		halves[i%2] = append(halves[i%2], index)
	}
	return halves
}

// extremes gives the forms in which the most and the fewest of some pictures are right.
func (s Sheet) extremes(indices, forms []int) (best, worst int) {
	counts := make([]int, len(forms))
	for _, index := range indices {
		for i, form := range forms {
			counts[i] += s.right(index, form)
		}
	}
	return forms[slices.Index(counts, slices.Max(counts))], forms[slices.Index(counts, slices.Min(counts))]
}

func sentence(d results.Dependence, pictures int) string {
	points := func(e results.Estimate) string {
		return strings.ReplaceAll(fmt.Sprintf("%.1f points (95%% interval %.1f to %.1f)", 100*e.Mean, 100*e.Low, 100*e.High), "-0.0", "0.0")
	}
	size := "a condition's best offset beats its worst by " + points(d.Spread) + " on average"
	if d.Largest.Low > 0 {
		size += ", and by " + points(d.Largest) + " in " + d.Condition
	}
	size += ", on pictures that had no part in choosing the two."
	switch {
	case d.Matters:
		return "The grating score depends on the offset: " + size
	case d.Detected:
		return "The offset has a detectable but small effect on the grating score: " + size
	}
	return fmt.Sprintf("These %d pictures show no effect of the offset on the grating score beyond sampling error: %s", pictures, size)
}
