package graph

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
)

// Distribution is the law of a variable's first values.
type Distribution int

// The distributions, each of which is scaled by Init.Spread and centred on Init.Centre.
const (
	// Fixed is the centre alone.
	Fixed Distribution = iota
	// Gaussian has the spread as its standard deviation.
	Gaussian
	// Flat reaches the spread to either side.
	Flat
)

// Init says how a variable starts. The zero value gives zeros.
type Init struct {
	Distribution   Distribution
	Centre, Spread float64
}

// Fill starts every element at one value.
func Fill(value float64) Init { return Init{Centre: value} }

// Normal draws from a Gaussian around zero.
func Normal(deviation float64) Init { return Init{Distribution: Gaussian, Spread: deviation} }

// Uniform draws evenly between -bound and bound.
func Uniform(bound float64) Init { return Init{Distribution: Flat, Spread: bound} }

func (init Init) check() error {
	if init.Distribution < Fixed || init.Distribution > Flat {
		return fmt.Errorf("unknown initialiser %d", init.Distribution)
	}
	return nil
}

// Draw writes the variable's first values. They depend on the seed and its name alone.
func (op Variable) Draw(values []float32, seed uint64) {
	name := fnv.New64a()
	_, _ = name.Write([]byte(op.Name))
	source := rand.New(rand.NewPCG(seed, name.Sum64()))
	for i := range values {
		var unit float64
		switch op.Init.Distribution {
		case Gaussian:
			unit = source.NormFloat64()
		case Flat:
			unit = 2*source.Float64() - 1
		case Fixed:
		}
		values[i] = float32(op.Init.Centre + op.Init.Spread*unit)
	}
}
