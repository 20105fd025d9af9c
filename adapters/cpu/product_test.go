package cpu_test

import (
	"math"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports/computetest"
)

func TestMatricesThatShareFixedWeightsAreSummedOverTheBatch(t *testing.T) {
	g := graph.New()
	a, b := g.Input("a", 3, 4, 2, 8, 256), g.Parameter("b", graph.Init{}, 3, 1, 2, 256, 32)
	program := graph.Program{Outputs: map[string]*graph.Node{"got": g.Apply(graph.MatMul{}, graph.Shape{1, 4, 2, 8, 32}, a, b), "want": a.MatMul(b).Sum(0)}}
	session := computetest.Start(t, newDevice(t, cpu.Options{}), program, noiseFor(map[string]*graph.Node{"a": a, "b": b}))
	defer session.Close()
	session.Run()
	want := session.Read("want")
	for i, got := range session.Read("got") {
		if !(math.Abs(float64(got-want[i])) < 1e-3) {
			t.Fatalf("element %d is %g, not %g", i, got, want[i])
		}
	}
}
