package stats_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/percept-vision/percept/core/stats"
)

func TestAgreesWithSciPyAndStatsmodels(t *testing.T) {
	var oracle struct {
		Proportions []struct {
			stats.Result
			Counts [4]int
		}
		Means []struct {
			stats.Result
			First, Second           []float64
			Low, High, Free, Paired float64
		}
		Holm struct{ Raw, Adjusted []float64 }
	}
	encoded, _ := os.ReadFile("testdata/oracle.json")
	if err := json.Unmarshal(encoded, &oracle); err != nil {
		t.Fatal(err)
	}
	near := func(what string, got, want, tolerance float64) {
		t.Helper()
		if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
			t.Errorf("%s is %g, want %g", what, got, want)
		}
	}
	same := func(got *stats.Result, want stats.Result) {
		t.Helper()
		near("the statistic", got.Statistic, want.Statistic, 1e-10)
		near("the freedom", got.Freedom, want.Freedom, 1e-10)
		near("p", got.P, want.P, 1e-10)
	}
	for _, c := range oracle.Proportions {
		same(stats.Proportions(c.Counts[0], c.Counts[1], c.Counts[2], c.Counts[3]), c.Result)
	}
	for _, c := range oracle.Means {
		same(stats.Welch(c.First, c.Second), c.Result)
		near("the lower bound", *stats.MeanOf(c.First).Low, c.Low, 1e-9)
		near("the upper bound", *stats.MeanOf(c.First).High, c.High, 1e-9)
		if c.Free == 0 {
			continue
		}
		var pairs []stats.Stratum
		for i := range min(len(c.First), len(c.Second)) {
			pairs = append(pairs, stats.Stratum{First: c.First[i:][:1], Second: c.Second[i:][:1]})
		}
		// SciPy's p is over every arrangement, and ours within four standard errors of it.
		permute := func(strata []stats.Stratum, want float64) {
			const deals = 100_000
			near("a permutation's p", stats.Permutation(strata, deals, rand.New(rand.NewPCG(1, 2))), want, 4*math.Sqrt((1-want)/want/deals))
		}
		permute([]stats.Stratum{{First: c.First, Second: c.Second}}, c.Free)
		permute(pairs, c.Paired)
	}
	for i, adjusted := range stats.Holm(oracle.Holm.Raw) {
		near("Holm's p", adjusted, oracle.Holm.Adjusted[i], 1e-14)
	}
}

func TestDegenerateSamplesGiveNoNumber(t *testing.T) {
	tenths, thirds := []float64{0.1, 0.1, 0.1}, []float64{0.3, 0.3, 0.3}
	for i, result := range []*stats.Result{
		stats.Proportions(0, 9, 0, 9), stats.Proportions(9, 9, 4, 4), stats.Proportions(0, 0, 1, 2),
		stats.Welch(nil, nil), stats.Welch([]float64{1}, []float64{1, 2}), stats.Welch(tenths, thirds),
	} {
		if result != nil {
			t.Errorf("case %d gives %+v", i, *result)
		}
	}
	if mean := stats.MeanOf([]float64{2}); mean != (stats.Mean{Mean: 2}) {
		t.Errorf("one value gives %+v", mean)
	}
	strata := []stats.Stratum{{First: tenths, Second: tenths}, {First: []float64{5, 6}}, {}}
	if p := stats.Permutation(strata, 99, rand.New(rand.NewPCG(1, 2))); p != 1 {
		t.Errorf("with nothing to exchange, p is %g", p)
	}
}
