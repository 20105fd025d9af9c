// Package process is the arithmetic of Gaussian diffusion with a learned variance (Nichol and
// Dhariwal 2021, arXiv:2102.09672): the schedule, a step of sampling, and the loss.
//
// At time t a picture x₀, from -1 to 1, has become x = √ᾱ x₀ + √(1 - ᾱ) ε, where ε is Gaussian noise.
package process

import (
	"math"

	"github.com/percept-vision/percept/core/graph"
)

// Times is the length of the chain that the network is trained on.
const Times = 4000

const firstBeta, lastBeta = 2.5e-5, 5e-3

// Moment is one link of a chain.
type Moment struct {
	// Time is what the network is told: the place in the whole chain, from 0.
	Time   int
	target Target
	// signal is ᾱ. before is ᾱ one link earlier, and 1 at the first.
	signal, before float64
	// narrowest is the variance of a step back when x₀ is known.
	narrowest float64
}

// Chain returns count evenly spaced moments, from the first time to the last. Count is from 2 to Times.
func Chain(count int, target Target) []Moment {
	signals, product := make([]float64, Times), 1.0
	for time := range signals {
		product *= 1 - (firstBeta + (lastBeta-firstBeta)*float64(time)/(Times-1))
		signals[time] = product
	}
	chain := make([]Moment, count)
	// The place is a running sum, rounded to even, so that ties fall as in guided-diffusion.
	place, before := 0.0, 1.0
	for i := range chain {
		time := int(math.RoundToEven(place))
		m := Moment{Time: time, target: target, signal: signals[time], before: before}
		m.narrowest = m.beta() * (1 - m.before) / (1 - m.signal)
		chain[i], before = m, m.signal
		place += (Times - 1) / float64(count-1)
	}
	// The first is 0, which has no logarithm.
	chain[0].narrowest = chain[1].narrowest
	return chain
}

// beta is the variance that the link adds, and the widest that a step back may have.
func (m Moment) beta() float64 { return 1 - m.signal/m.before }

// posterior gives the weights of x₀ and x in the mean of a step back.
func (m Moment) posterior() (ofClean, ofNoisy float64) {
	return m.beta() * math.Sqrt(m.before) / (1 - m.signal), (1 - m.before) * math.Sqrt(1-m.beta()) / (1 - m.signal)
}

// logVariance is the middle of the range of a step's log variance, and half its width.
func (m Moment) logVariance() (middle, reach float64) {
	low, high := math.Log(m.narrowest), math.Log(m.beta())
	return (low + high) / 2, (high - low) / 2
}

// columns reads a table of factors, [N, K], from left to right, each ready to scale an image.
func columns(table *graph.Node) (next func() *graph.Node) {
	column := -1
	return func() *graph.Node {
		column++
		return table.Slice(1, column, 1, 1).Reshape(-1, 1, 1, 1)
	}
}
