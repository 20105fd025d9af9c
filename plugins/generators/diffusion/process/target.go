package process

import "math"

// Target is what the network predicts.
type Target string

const (
	// Noise is ε.
	Noise Target = "noise"
	// Velocity is √ᾱ ε - √(1 - ᾱ) x₀ (Salimans and Ho 2022, arXiv:2202.00512). At the noisy end of the
	// chain that is the picture, so the features are learned far sooner.
	Velocity Target = "velocity"
)

// mixture gives the weights of ε and x₀ in the target.
func (m Moment) mixture() (ofNoise, ofClean float64) {
	if m.target == Velocity {
		return math.Sqrt(m.signal), -math.Sqrt(1 - m.signal)
	}
	return 1, 0
}

// recovery gives the weights of x and the target in x₀.
func (m Moment) recovery() (ofNoisy, ofTarget float64) {
	ofNoise, ofClean := m.mixture()
	determinant := ofNoise*math.Sqrt(m.signal) - ofClean*math.Sqrt(1-m.signal)
	return ofNoise / determinant, -math.Sqrt(1-m.signal) / determinant
}
