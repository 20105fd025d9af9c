package process

import (
	"math"

	"github.com/percept-vision/percept/core/graph"
)

// LossFactors is the number of factors that Loss reads.
const LossFactors = 9

// boundWeight is λ = 0.001 on the whole variational bound, of which a sample shows one term in Times.
const boundWeight = 0.001 * Times

// Loss gives the factors with which a sample is trained at this moment of the whole chain.
func (m Moment) Loss() []float64 {
	ofNoise, ofClean := m.mixture()
	inMean, _ := m.posterior()
	_, inClean := m.recovery()
	middle, reach := m.logVariance()
	first := 0.0
	if m.Time == 0 {
		first = 1
	}
	return []float64{math.Sqrt(m.signal), math.Sqrt(1 - m.signal), ofNoise, ofClean, -inMean * inClean, reach, middle, math.Log(m.narrowest), first}
}

// Loss is the hybrid loss, of shape [1]: the squared error of the prediction, and a term of the
// variational bound, in bits, which trains only the variance.
func Loss(clean, noise, factors *graph.Node, predict func(x *graph.Node) (predicted, spread *graph.Node)) *graph.Node {
	next := columns(factors)
	predicted, spread := predict(clean.Mul(next()).Add(noise.Mul(next())))
	miss := predicted.Sub(noise.Mul(next()).Add(clean.Mul(next())))

	// The true mean of the step less the network's. Taken from the miss, nothing cancels.
	gap := miss.Detach().Mul(next())
	logVariance := spread.Mul(next()).Add(next())
	excess, first := logVariance.Sub(next()), next()
	divergence := excess.Shift(-1).Add(excess.Scale(-1).Exp()).Add(gap.Mul(gap).Mul(logVariance.Scale(-1).Exp())).Scale(0.5)
	bound := divergence.Mul(first.Complement()).Add(surprise(clean, gap, logVariance).Mul(first))
	return miss.Mul(miss).Add(bound.Scale(boundWeight / math.Ln2)).MeanAll()
}

// surprise is the negative log-probability of a pixel's level, one of 256, under a Gaussian whose
// mean is gap below it. Black and white take the tails.
func surprise(clean, gap, logVariance *graph.Node) *graph.Node {
	const halfLevel, extreme, leastMass = 1.0 / 255, 0.999, 1e-12
	g := clean.Graph()
	black, white := g.Scalar(-extreme).Greater(clean), clean.Greater(g.Scalar(extreme))
	between := black.Add(white).Complement()
	// Each level is mirrored into the lower tail, where small masses do not cancel.
	centre := gap.Mul(black.Sub(white)).Sub(gap.Abs().Mul(between))
	precision := logVariance.Scale(-0.5).Exp()
	below := func(offset float64) *graph.Node { return gaussianMass(centre.Shift(offset).Mul(precision)) }
	return below(halfLevel).Sub(below(-halfLevel).Mul(between)).Map(graph.Maximum, g.Scalar(leastMass)).Log().Scale(-1)
}

// gaussianMass is guided-diffusion's approximation of Φ, with ½ (1 + tanh z) written as a sigmoid.
func gaussianMass(x *graph.Node) *graph.Node {
	return x.Mul(x.Mul(x).Scale(0.044715).Shift(1)).Scale(2 * math.Sqrt(2/math.Pi)).Sigmoid()
}
