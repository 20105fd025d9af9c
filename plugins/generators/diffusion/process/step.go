package process

import (
	"math"

	"github.com/percept-vision/percept/core/graph"
)

// StepFactors is the number of factors that Step reads.
const StepFactors = 6

// Ancestral gives the factors of a step that draws from the learned distribution.
func (m Moment) Ancestral() []float64 { return m.stepFactors(m.posterior()) }

// DDIM gives the factors of a step to which no noise is added (Song et al. 2021, arXiv:2010.02502, with η = 0).
func (m Moment) DDIM() []float64 {
	ofNoisy := math.Sqrt((1 - m.before) / (1 - m.signal))
	return m.stepFactors(math.Sqrt(m.before)-ofNoisy*math.Sqrt(m.signal), ofNoisy)
}

func (m Moment) stepFactors(ofClean, ofNoisy float64) []float64 {
	middle, reach := m.logVariance()
	fromNoisy, fromTarget := m.recovery()
	return []float64{fromNoisy, fromTarget, ofClean, ofNoisy, reach / 2, middle / 2}
}

// Step gives the Gaussian of the picture one link before x, from what the network predicts. At the
// first link its mean is the result.
func Step(x, predicted, spread, factors *graph.Node) (mean, deviation *graph.Node) {
	next := columns(factors)
	clean := x.Mul(next()).Add(predicted.Mul(next())).Clamp(-1, 1)
	return clean.Mul(next()).Add(x.Mul(next())), spread.Mul(next()).Add(next()).Exp()
}
