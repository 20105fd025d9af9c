package preprocess

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestATrialTakesTheNearestVolumes(t *testing.T) {
	for _, c := range []struct {
		seconds, onset, duration, window float64
		first, end                       int
	}{
		{2, 32, 8, 0, 18, 22},
		{2, 32.013, 7.98, 0, 18, 22},
		{2, 31.99, 0, 6, 18, 21},
		{1.5, 9, 6, 0, 9, 13},
		{0.8, 8.4, 2.4, 0, 16, 19},
	} {
		settings := PaperSettings()
		settings.Window = c.window
		plan, err := NewPlan([]Run{{RepetitionTime: c.seconds, Volumes: 30, Events: []Event{{Onset: c.onset, Duration: c.duration, Label: "a"}}}}, settings)
		if err != nil {
			t.Fatal(c, err)
		}
		if trial, skipped := plan.Trials[0], plan.kept[0].skipped; trial.first+skipped != c.first || trial.end+skipped != c.end {
			t.Errorf("%+v gives %+v after %d", c, trial, skipped)
		}
	}
}

func TestTheLimitsThemselvesExclude(t *testing.T) {
	hit, miss := Event{Label: "a", Repeat: true, Pressed: true}, Event{Label: "a", Repeat: true}
	for _, c := range []struct {
		run      Run
		excluded bool
	}{
		{Run{Responses: true, Events: []Event{hit, miss, {Label: "b", Pressed: true}}}, true},
		{Run{Responses: true, Events: []Event{hit, miss, hit}}, false},
		{Run{Events: []Event{miss}}, false},
		{Run{Translations: [][]float64{{0, 1}, {0, -2}}}, true},
		{Run{Translations: [][]float64{{0, 1.99}, {0, -1.99}}}, false},
	} {
		if got := judge(c.run, PaperSettings().Exclude); (got.Excluded != "") != c.excluded {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestConfoundsThatAddNothingChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(scale float64) []float64 {
		course := make([]float64, 40)
		for i := range course {
			course[i] = scale * random.NormFloat64()
		}
		return course
	}
	for range 20 {
		tiny, large, plain := draw(1e-6), draw(1e4), draw(1)
		padded := slices.Clone(plain)
		floats.AddScaled(padded, 1e7, tiny)
		newBasis([][]float64{tiny, large}, 0, 40).remove(plain)
		newBasis([][]float64{draw(0), tiny, slices.Repeat([]float64{0.3}, 40), large, tiny}, 0, 40).remove(padded)
		if !(floats.Distance(plain, padded, math.Inf(1)) < 1e-12 && floats.Norm(plain, 2) > 1) {
			t.Fatal(plain, padded)
		}
	}
}
