package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Tail95 is what a 95% interval leaves out on either side.
const Tail95 = 0.025

// Student is how many standard errors an interval reaches from the mean of n values.
func Student(tail, n float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1 - tail)
}

// Unanimous is the interval of n values that all agree, and that could lie from least to most. They show
// no spread, but as many others could differ unseen as leave such a sample the chance tail.
func Unanimous(tail, n, value, least, most float64) (low, high float64) {
	unseen := 1 - math.Pow(tail, 1/n)
	return value - unseen*(value-least), value + unseen*(most-value)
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
	margin := Student(Tail95, float64(len(values))) * math.Sqrt(squaredError)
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
