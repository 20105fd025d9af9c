// Package computetest is the conformance suite of the compute port. It checks an adapter against
// Gorgonia's run of the reference arithmetic, on seeded random programs.
package computetest

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/graph/graphtest"
	"github.com/percept-vision/percept/ports"
)

const (
	// tolerance is the largest error allowed, as a share of a tensor's largest element.
	tolerance = 1e-4
	// A tensor this much smaller than the program's largest is truly zero, and takes that scale.
	cancelled = 1e-9
)

// Run checks every operation and its derivatives, and the port's contract.
func Run(t *testing.T, device ports.Compute) {
	seeds := 60
	if testing.Short() {
		seeds = 12
	}
	for _, family := range graphtest.Families {
		t.Run(family.Name, func(t *testing.T) {
			for seed := range seeds {
				example := family.Example(seed, graphtest.Large)
				Compare(t, device, example, example.WithGradients(t))
			}
		})
	}
	for _, family := range graphtest.Wide {
		t.Run(family.Name, func(t *testing.T) {
			example := family.Example(0, graphtest.Large)
			Compare(t, device, example, example.WithGradients(t))
		})
	}
	t.Run("special values", func(t *testing.T) { specialValues(t, device) })
	t.Run("cut-off gradients", func(t *testing.T) { cutOffGradients(t, device) })
	t.Run("contract", func(t *testing.T) { contract(t, device) })
}

// Compare runs a program on the device and in the reference arithmetic.
func Compare(t *testing.T, device ports.Compute, example *graphtest.Example, program graph.Program) {
	t.Helper()
	wantOutputs, wantUpdates, err := autodiff.Evaluate(program, example.Values, example.Values)
	must(t, err)
	session := Start(t, device, program, example.Values)
	defer session.Close()
	// What earlier programs left in the device's memory must not matter, nor what this one left.
	for range 2 {
		session.Reset()
		session.Run()
	}
	want := maps.Clone(wantOutputs)
	maps.Copy(want, wantUpdates)
	largest := max(1, scaleOf(slices.Concat(slices.Collect(maps.Values(want))...)))
	for _, name := range slices.Sorted(maps.Keys(want)) {
		got, scale := session.Read(name), scaleOf(want[name])
		if scale < cancelled*largest {
			scale = largest
		}
		for i, value := range want[name] {
			if !(math.Abs(float64(got[i])-value) <= tolerance*scale) {
				t.Fatalf("%v\n%s[%d] = %g, want %g (scale %g)", example, name, i, got[i], value, scale)
			}
		}
	}
}

func scaleOf(values []float64) (scale float64) {
	for _, value := range values {
		scale = max(scale, math.Abs(value))
	}
	return scale
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
