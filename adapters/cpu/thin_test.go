package cpu_test

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports/computetest"
)

// A picture must not depend on the size of its batch, which decides whether a product is thin.
func TestThinProductsChangeNoBit(t *testing.T) {
	const rows, outputs, inputs = 17, 1451, 1456
	g := graph.New()
	x, w := g.Apply(graph.Input{Name: "x"}, graph.Shape{rows, inputs}), g.Buffer("w", graph.Init{}, outputs, inputs)
	thereAndBack := func(count int) *graph.Node { return x.Slice(0, 0, count, 1).MatMulT(w).MatMul(w) }
	program := graph.Program{Outputs: map[string]*graph.Node{"all": thereAndBack(rows), "1": thereAndBack(1), "7": thereAndBack(7), "16": thereAndBack(16)}}
	values := noiseFor(map[string]*graph.Node{"x": x, "w": w})
	for _, set := range kernels.Available() {
		if set.Name == "portable" && len(kernels.Available()) > 1 {
			continue
		}
		session := computetest.Start(t, newDevice(t, cpu.Options{Kernels: set.Name, Threads: 3}), program, values)
		session.Run()
		for name := range program.Outputs {
			if got := session.Read(name); !slices.Equal(got, session.Read("all")[:len(got)]) {
				t.Errorf("%s: %s rows alone give other bits", set.Name, name)
			}
		}
		session.Close()
	}
}
