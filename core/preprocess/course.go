package preprocess

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// basis holds orthonormal time courses that span a constant, a trend and the confounds.
type basis [][]float64

// newBasis covers the volumes from first to before end. It passes over a confound that the others
// already span, such as one that is all zeros, where normal equations would be singular.
func newBasis(confounds [][]float64, first, end int) (b basis) {
	regressors := [][]float64{slices.Repeat([]float64{1}, end-first), floats.Span(make([]float64, end-first), -1, 1)}
	for _, confound := range confounds {
		regressors = append(regressors, slices.Clone(confound[first:end]))
	}
	for _, course := range regressors {
		before := floats.Norm(course, 2)
		// The second pass removes the first one's rounding.
		b.remove(course)
		b.remove(course)
		if left := floats.Norm(course, 2); left > 1e-10*before {
			floats.Scale(1/left, course)
			b = append(b, course)
		}
	}
	return b
}

// remove leaves the residual of the least-squares fit.
func (b basis) remove(course []float64) {
	for _, direction := range b {
		floats.AddScaled(course, -floats.Dot(direction, course), direction)
	}
}

// clipPasses is that of bdpy's reduce_outlier. Each pass narrows the deviation for the next.
const clipPasses = 10

func clip(course []float64, deviations float64) {
	count := float64(len(course))
	for range clipPasses {
		mean := floats.Sum(course) / count
		// The mean is near 0 after the regression, so nothing cancels.
		reach := deviations * math.Sqrt(max(floats.Dot(course, course)/count-mean*mean, 0))
		clipped := false
		for i, value := range course {
			if math.Abs(value-mean) > reach {
				course[i], clipped = mean+math.Copysign(reach, value-mean), true
			}
		}
		if !clipped {
			return
		}
	}
}
