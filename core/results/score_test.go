package results

import (
	"math"
	"testing"
)

// The bounds are those of SciPy's binomtest(k, n).proportion_ci(method="wilson").
func TestIntervalsEqualSciPys(t *testing.T) {
	for _, want := range []Score{
		{Correct: 0, Total: 10, Accuracy: 0, Low: 0, High: 0.27753279986288926},
		{Correct: 7, Total: 10, Accuracy: 0.7, Low: 0.39677814746114526, High: 0.892208732593699},
		{Correct: 200, Total: 200, Accuracy: 1, Low: 0.9811546736227335, High: 1},
	} {
		if got := NewScore(want.Correct, want.Total); got.Accuracy != want.Accuracy || math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) > 1e-12 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
