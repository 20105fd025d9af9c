package cpu_test

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports/computetest"
)

// Matrices that are transposed first take the plain product's way.
func TestDeepAndSymmetricProductsChangeNoBit(t *testing.T) {
	g := graph.New()
	a, b := g.Apply(graph.Input{Name: "a"}, graph.Shape{773, 779}), g.Apply(graph.Input{Name: "b"}, graph.Shape{773, 801})
	values := map[string][]float64{}
	for name, size := range map[string]int{"a": a.Shape.Size(), "b": b.Shape.Size()} {
		for i := range size {
			values[name] = append(values[name], float64(graph.Noise(uint32(i), uint32(size)))-0.5)
		}
	}
	turned, deep := a.Permute(1, 0), graph.MatMul{TransposeA: true}
	program := graph.Program{Outputs: map[string]*graph.Node{
		"aᵀb": turned.MatMul(b), "deep aᵀb": deep.Of(a, b), "aᵀa": turned.MatMul(a), "deep aᵀa": deep.Of(a, a), "triangle": turned.MatMulT(turned),
	}}
	for _, set := range kernels.Available() {
		if set.Name == "portable" && len(kernels.Available()) > 1 {
			continue
		}
		session := computetest.Start(t, newDevice(t, cpu.Options{Kernels: set.Name}), program, values)
		session.Run()
		for got, want := range map[string]string{"deep aᵀb": "aᵀb", "deep aᵀa": "aᵀa", "triangle": "aᵀa"} {
			if !slices.Equal(session.Read(got), session.Read(want)) {
				t.Errorf("%s: %s differs from %s", set.Name, got, want)
			}
		}
		session.Close()
	}
}
