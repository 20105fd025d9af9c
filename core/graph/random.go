package graph

import (
	"errors"
	"math/rand/v2"
)

// NoiseInput names the [N, 2] input that keys each sample's random numbers. NoiseKeys fills it.
const NoiseInput = "noise"

// noiseBits is as many bits as a float32 holds exactly.
const noiseBits = 24

// Random gives uniform numbers in [0, 1). Each is a function of its sample's key, the site and
// its place in the sample, so it is the same on every device and with any thread count.
type Random struct{ Site uint32 }

// NoiseKeys writes the keys of one step's samples, two numbers for each.
func NoiseKeys(keys []float32, seed, step uint64) {
	var source rand.PCG
	source.Seed(seed, step)
	for i := range keys {
		keys[i] = float32(source.Uint64() >> (64 - noiseBits))
	}
}

// Uniform returns fresh random numbers in [0, 1). Axis 0 is the batch.
func (g *Graph) Uniform(shape ...int) *Node {
	return g.random(shape, g.Input(NoiseInput, shape[Shape(shape).axis(0)], 2))
}

func (g *Graph) random(shape Shape, keys *Node) *Node {
	g.nextNoise++
	return g.Apply(Random{g.nextNoise}, shape, keys)
}

// Dropout zeroes each element with the given probability, and scales the rest to keep the mean.
func (n *Node) Dropout(rate float64) *Node {
	if rate == 0 {
		return n
	}
	if !(rate > 0 && rate < 1) {
		Fail("a dropout rate must be at least 0 and below 1, not %v", rate)
	}
	return n.Mul(n.graph.Uniform(n.Shape...).Greater(n.graph.Scalar(rate)).Scale(1 / (1 - rate)))
}

// Check implements Op.
func (Random) Check(in []Shape, out Shape) error {
	if len(in) != 1 || !in[0].Equal(Shape{out[0], 2}) {
		return errors.New("needs a key of two numbers for each sample")
	}
	return nil
}

// Split implements Op.
func (Random) Split(in []Shape, out Shape, n int) *Split { return SplitAll(in, out, n) }

// Derive implements Definition.
func (Random) Derive(_, _ *Node) []*Node { return []*Node{nil} }

// Reference implements Definition.
func (op Random) Reference(in []Array, out Array) {
	size := len(out.Data) / out.Shape[0]
	for i := range out.Data {
		key := in[0].Data[i/size*2:]
		start, mask := op.Stream(float32(key[0]), float32(key[1]))
		out.Data[i] = float64(Noise(start+uint32(i%size), mask))
	}
}

// Stream turns a sample's key into the arguments of Noise for its first element.
func (op Random) Stream(key0, key1 float32) (counter, mask uint32) {
	a, b := scramble(uint32(key0)^scramble(op.Site)), scramble(uint32(key1)+op.Site<<noiseBits)
	return a + b, scramble(a) ^ b
}

// Noise is the random number at a counter in the stream that mask selects.
func Noise(counter, mask uint32) float32 {
	return float32(scramble(scramble(counter)^mask)>>(32-noiseBits)) / (1 << noiseBits)
}

// scramble is MurmurHash3's 32-bit finaliser.
func scramble(x uint32) uint32 {
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return x ^ x>>16
}
