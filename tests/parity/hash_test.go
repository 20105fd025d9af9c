package parity

import (
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// This file repeats the functions of the same names in bench/parity_fixture.py and baseline_fixture.py.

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

func perturbed(name string, shape graph.Shape, gain float64) []float32 {
	switch {
	case len(shape) > 1:
		return uniform(name, shape.Size(), 0, gain/math.Sqrt(float64(shape[1:].Size())))
	case strings.HasSuffix(name, ".weight"), strings.HasSuffix(name, ".running_var"):
		return uniform(name, shape.Size(), 1, 0.25)
	}
	return uniform(name, shape.Size(), 0, 0.25)
}

// draw stands for the random numbers of one site. One sample always survives, or a dropped branch
// would have no gradient to compare.
func draw(site int, shape graph.Shape) []float32 {
	draws := ports.Array{Shape: shape, Values: uniform(drawInput(site), shape.Size(), 0.5, 0.5)}
	survivor := draws.Row(site % shape[0])
	for i := range survivor {
		survivor[i] = 1
	}
	return draws.Values
}

func drawInput(site int) string { return fmt.Sprint("draw/", site) }

func (s subject) inputs(step int) map[string][]float32 {
	declared, edgeLevels := s.backbone.Inputs(), []float32{0, 0, 0, 0, 0, 0.125, 0.5, 1}
	image := declared[ports.InputImage].Shape
	number := step
	if s.Images != nil {
		number = s.Images[step]
	}
	inputs := map[string][]float32{
		ports.InputImage:  uniform(fmt.Sprint("image/", number), image.Size(), 0, 2),
		ports.TargetClass: choices(fmt.Sprint("class/", step), s.Batch, classes, func(c int) float32 { return float32(c) }),
		ports.TargetEdges: choices(fmt.Sprint("edges/", step), image[:3].Size(), len(edgeLevels), func(c int) float32 { return edgeLevels[c] }),
	}
	for site := 1; declared[drawInput(site)] != nil; site++ {
		inputs[drawInput(site)] = draw(site, declared[drawInput(site)].Shape)
	}
	return inputs
}
