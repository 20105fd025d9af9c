package parity

import (
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// This file repeats the functions of the same names in bench/parity_fixture.py.

const classes = 10

func hashes(name string) func(index int) uint64 {
	start := uint64(crc32.ChecksumIEEE([]byte(name))) << 32
	return func(index int) uint64 {
		x := start + uint64(index)
		x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
		x = (x ^ x>>27) * 0x94D049BB133111EB
		return x ^ x>>31
	}
}

func choices[T any](name string, count, among int, value func(choice int) T) []T {
	values, hash := make([]T, count), hashes(name)
	for i := range values {
		values[i] = value(int(hash(i) % uint64(among)))
	}
	return values
}

func uniform(name string, count int, centre, spread float64) []float32 {
	return choices(name, count, 1<<24, func(choice int) float32 {
		return float32(centre + float64(spread*(float64(choice)/(1<<23)-1)))
	})
}

func perturbed(name string, shape graph.Shape) []float32 {
	switch {
	case len(shape) > 1:
		return uniform(name, shape.Size(), 0, 1/math.Sqrt(float64(shape[1:].Size())))
	case strings.HasSuffix(name, ".weight"):
		return uniform(name, shape.Size(), 1, 0.25)
	}
	return uniform(name, shape.Size(), 0, 0.25)
}

func (f *fixture) inputs(step int) map[string][]float32 {
	pixels, edgeLevels := f.Batch*f.Size*f.Size, []float32{0, 0, 0, 0, 0, 0.125, 0.5, 1}
	return map[string][]float32{
		ports.InputImage:  uniform(fmt.Sprint("image/", step), pixels, 0, 2),
		ports.TargetClass: choices(fmt.Sprint("class/", step), f.Batch, classes, func(c int) float32 { return float32(c) }),
		ports.TargetEdges: choices(fmt.Sprint("edges/", step), pixels, len(edgeLevels), func(c int) float32 { return edgeLevels[c] }),
	}
}
