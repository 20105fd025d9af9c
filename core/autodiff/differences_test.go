package autodiff_test

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/graph/graphtest"
)

// Each derivative is checked along a random direction, in which every element counts.
func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	for _, family := range graphtest.Families {
		t.Run(family.Name, func(t *testing.T) {
			nonzero := 0
			for seed := range 54 {
				example := family.Example(seed, graphtest.Small)
				grads, _, err := autodiff.Evaluate(example.WithGradients(t), example.Values, example.Values)
				if err != nil {
					t.Fatal(err)
				}
				for _, leaf := range example.Leaves {
					name := graphtest.Name(leaf)
					got, want := slopes(t, example, name, grads["gradient of "+name])
					if !(math.Abs(got-want) <= 1e-6*max(1, math.Abs(want))) {
						t.Fatalf("%v\nthe slope along %s is %g, and by differences %g", example, name, got, want)
					}
					if math.Abs(want) > 1e-3 {
						nonzero++
					}
				}
			}
			if nonzero < 40 {
				t.Errorf("only %d slopes are not zero", nonzero)
			}
		})
	}
}

func slopes(t *testing.T, example *graphtest.Example, name string, grad []float64) (symbolic, numeric float64) {
	const step = 1e-6
	start := example.Values[name]
	defer func() { example.Values[name] = start }()
	direction := func(i int) float64 { return 2*float64(graph.Noise(uint32(i), 7)) - 1 }
	for _, sign := range []float64{1, -1} {
		moved := make([]float64, len(start))
		for i := range moved {
			moved[i] = start[i] + sign*step*direction(i)
		}
		example.Values[name] = moved
		outputs, _, err := autodiff.Evaluate(graph.Program{Outputs: map[string]*graph.Node{"loss": example.Loss}}, example.Values, example.Values)
		if err != nil {
			t.Fatal(err)
		}
		numeric += sign * outputs["loss"][0] / (2 * step)
	}
	for i, value := range grad {
		symbolic += value * direction(i)
	}
	return symbolic, numeric
}
