package conformance

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// sample is a textured disk on black, since flat regions are where gradients fail. Each number gives another.
func sample(number, width, height, channels int) picture.Picture {
	p, random := picture.New(width, height, channels), rand.New(rand.NewPCG(1, uint64(number)))
	x, y, level := 0.3+0.4*random.Float64(), 0.3+0.4*random.Float64(), 100+random.IntN(100)
	for i := range p.Pixels {
		column, row := float64(i/channels%width)+0.5, float64(i/channels/width)+0.5
		if math.Hypot(column/float64(width)-x, row/float64(height)-y) < 0.3 {
			p.Pixels[i] = uint8(level + random.IntN(56))
		}
	}
	return p
}

// near allows for sums that are taken in another order.
func near(a, b []float32) bool {
	scale := 0.0
	for _, value := range a {
		scale = max(scale, math.Abs(float64(value)))
	}
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) <= 1e-3*scale })
}

func isZero(array ports.Array) bool {
	return !slices.ContainsFunc(array.Values, func(value float32) bool { return value != 0 })
}

// firstNotFinite names an array that holds NaN or an infinity, if there is one.
func firstNotFinite(arrays map[string]ports.Array) (name string, found bool) {
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		if !arrays[name].Finite() {
			return name, true
		}
	}
	return "", false
}

// fingerprint is the same for graphs whose nodes were made in the same order, on which rounding depends.
func fingerprint(named ...map[string]*graph.Node) string {
	sum := sha256.New()
	for _, nodes := range named {
		for _, name := range slices.Sorted(maps.Keys(nodes)) {
			fmt.Fprintln(sum, name, nodes[name].ID)
		}
		for _, node := range graph.Ancestry(slices.Collect(maps.Values(nodes))...) {
			fmt.Fprintln(sum, node, node.Op, node.Inputs)
		}
	}
	return string(sum.Sum(nil))
}
