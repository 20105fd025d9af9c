package fidelity_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

type sheet struct {
	Shown            []int
	Truth, Predicted [][]float32
	Mean, Deviation  []float32
}

func (s sheet) score(block int, offset float32) fidelity.Scores {
	units := len(s.Truth[0])
	if s.Mean == nil {
		s.Mean, s.Deviation = make([]float32, units), slices.Repeat([]float32{1}, units)
	}
	scorer := fidelity.NewScorer(s.Shown, len(s.Truth))
	for first := 0; first < units; first += block {
		end := min(first+block, units)
		cut := func(rows ...[]float32) ports.Array {
			a := ports.Array{Shape: []int{len(rows), end - first}}
			for _, row := range rows {
				for _, value := range row[first:end] {
					a.Values = append(a.Values, value+offset)
				}
			}
			return a
		}
		scale := fidelity.Scale{Mean: cut(s.Mean).Values, Deviation: s.Deviation[first:end]}
		scorer.Add(cut(s.Predicted...), cut(s.Truth...), slices.Repeat([]fidelity.Scale{scale}, len(s.Shown)))
	}
	return scorer.Scores()
}

func TestMeasuresAreBdpysInBlocksOfAnySizeAndAtAnyOffset(t *testing.T) {
	var fixture struct {
		sheet
		Want map[fidelity.Measure]results.Estimate
	}
	text, err := os.ReadFile("testdata/bdpy.json")
	if err != nil || json.Unmarshal(text, &fixture) != nil {
		t.Fatal("cannot read the fixture", err)
	}
	for block, offset := range map[int]float32{1: 0, 4: 10_000, 11: 0} {
		scores := fixture.score(block, offset)
		for _, measure := range fidelity.Measures() {
			got, want := scores[measure].Estimate(), fixture.Want[measure]
			if !(math.Abs(got.Mean-want.Mean)+math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) < 1e-10) {
				t.Errorf("%s in blocks of %d: got %+v, want %+v", measure, block, *got, want)
			}
		}
	}
}

func TestOnePredictionForAllIdentifiesHalfAndHasNoProfile(t *testing.T) {
	truth := [][]float32{{1, 2, 4}, {3, 1, 2}, {1, 2, 4}, {5, 5, 5}}
	for _, guess := range [][]float32{{1, 0, 7}, {0.1, 0.1, 0.1}} {
		scores := sheet{Shown: []int{0, 1, 2, 3}, Truth: truth, Predicted: slices.Repeat([][]float32{guess}, 4)}.score(2, 0)
		if got := scores[fidelity.Identification].Mean; math.Abs(got-0.5) > 1e-12 || scores[fidelity.Profile].Estimate() != nil {
			t.Errorf("%v identifies %g, with the profile %v", guess, got, scores[fidelity.Profile].Estimate())
		}
	}
}

func TestOneUnitHasOnlyAProfile(t *testing.T) {
	rows := [][]float32{{1}, {2}, {4}}
	for measure, value := range (sheet{Shown: []int{0, 1, 2}, Truth: rows, Predicted: rows}).score(1, 0) {
		if has := value.Estimate() != nil; has != (measure == fidelity.Profile) {
			t.Errorf("%s is %v", measure, value.Estimate())
		}
	}
}

// Repeats share their noise here, so an interval over trials would be far too narrow.
func TestNoiseSeldomLeadsNoise(t *testing.T) {
	const draws, stimuli, repeats, units = 200, 20, 5, 16
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() (rows [][]float32) {
		for range stimuli {
			row := make([]float32, units)
			for u := range row {
				row[u] = float32(random.NormFloat64())
			}
			rows = append(rows, row)
		}
		return rows
	}
	leads := map[fidelity.Measure]int{}
	for range draws {
		s := sheet{Truth: noise()}
		for i := range stimuli * repeats {
			s.Shown = append(s.Shown, i%stimuli)
		}
		guess := func() fidelity.Scores {
			s.Predicted = slices.Repeat(noise(), repeats)
			return s.score(units, 0)
		}
		rival := fidelity.Average([]fidelity.Scores{guess(), guess()})
		for measure, value := range guess() {
			if value.Lead(rival[measure]).Estimate().Low > 0 {
				leads[measure]++
			}
		}
	}
	for _, measure := range fidelity.Measures() {
		if leads[measure] == 0 || leads[measure] > draws/16 {
			t.Errorf("%s leads in %d of %d draws, where 2.5%% are expected", measure, leads[measure], draws)
		}
	}
}
