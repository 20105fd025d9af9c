// Package stats has confidence intervals, and one-sided tests of whether a first sample lies above a second.
package stats

import (
	"math"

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
