// Package stats has one-sided tests of whether a first sample lies above a second.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Result is that of a z or a t test. A test whose statistic does not exist gives nil instead.
type Result struct {
	Statistic float64 `json:"statistic"`
	// Freedom is a t test's degrees of freedom.
	Freedom float64 `json:"freedom,omitempty"`
	P       float64 `json:"p"`
}

// Proportions is the z test with pooled variance, as statsmodels' proportions_ztest does it. It gives
// nil for an empty sample, and if all outcomes are the same.
func Proportions(hits1, count1, hits2, count2 int) *Result {
	if hits := hits1 + hits2; count1 == 0 || count2 == 0 || hits == 0 || hits == count1+count2 {
		return nil
	}
	n1, n2 := float64(count1), float64(count2)
	pooled := float64(hits1+hits2) / (n1 + n2)
	z := (float64(hits1)/n1 - float64(hits2)/n2) / math.Sqrt(pooled*(1-pooled)*(1/n1+1/n2))
	return &Result{Statistic: z, P: distuv.UnitNormal.CDF(-z)}
}

// Welch is the t test for unequal variances. It gives nil if a sample has under two values, and if
// neither varies.
func Welch(first, second []float64) *Result {
	if len(first) < 2 || len(second) < 2 {
		return nil
	}
	mean1, error1 := meanAndSquaredError(first)
	mean2, error2 := meanAndSquaredError(second)
	both := error1 + error2
	if both == 0 {
		return nil
	}
	share1, share2 := error1/both, error2/both
	t, freedom := (mean1-mean2)/math.Sqrt(both), 1/(share1*share1/float64(len(first)-1)+share2*share2/float64(len(second)-1))
	return &Result{Statistic: t, Freedom: freedom, P: distuv.StudentsT{Sigma: 1, Nu: freedom}.CDF(-t)}
}

// Mean is that of a sample, with Student's 95% interval. One value has no interval.
type Mean struct {
	Mean float64  `json:"mean"`
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
}

// MeanOf takes at least one value.
func MeanOf(values []float64) Mean {
	mean, squaredError := meanAndSquaredError(values)
	if len(values) < 2 {
		return Mean{Mean: mean}
	}
	margin := distuv.StudentsT{Sigma: 1, Nu: float64(len(values) - 1)}.Quantile(0.975) * math.Sqrt(squaredError)
	return Mean{mean, new(mean - margin), new(mean + margin)}
}

func meanAndSquaredError(values []float64) (float64, float64) {
	// Equal values would otherwise get a variance from the rounding of their mean.
	if slices.Min(values) == slices.Max(values) {
		return values[0], 0
	}
	mean, variance := stat.MeanVariance(values, nil)
	return mean, variance / float64(len(values))
}
