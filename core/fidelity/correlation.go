package fidelity

// Correlation is Pearson's, or 0 if either series is constant.
func Correlation(a, b []float32) float64 {
	var pair pairSums
	for i, value := range a {
		pair.add(float64(value), float64(b[i]))
	}
	return orZero(pair.correlation())
}

// MeanCorrelation takes each sample's correlation, and its stimulus as NewScorer does.
func MeanCorrelation(correlations []float64, shown []int, stimuli int) Value {
	m := newMean(stimuli)
	for i, r := range correlations {
		m.add(shown[i], r)
	}
	return m.value()
}
