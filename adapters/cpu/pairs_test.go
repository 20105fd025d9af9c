package cpu_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/computetest"
)

func toBFloat16(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.RoundToEven(fraction*256), exponent-8)
}

func TestBFloat16RoundsTheFactorsOfLayersAndNothingElse(t *testing.T) {
	device := newDevice(t, cpu.Options{Threads: 3, DeviceSettings: ports.DeviceSettings{Precision: ports.BFloat16}})
	if device.Device().Precision != ports.BFloat16 {
		t.Skip("this processor has no bfloat16")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 48 {
		op, learns := graph.MatMul{TransposeA: trial&1 != 0, TransposeB: trial&2 != 0}, trial%3 != 0
		batch, m, depth, n := 1+random.IntN(3), 1+random.IntN(150), 1+random.IntN(700), 1+random.IntN(150)
		shapes := map[bool][2]graph.Shape{false: {{batch, m, depth}, {1, depth, n}}, true: {{batch, depth, m}, {1, n, depth}}}
		g := graph.New()
		a := g.Input("a", shapes[op.TransposeA][0]...)
		b := g.Apply(graph.Variable{Name: "b", Trainable: learns}, shapes[op.TransposeB][1])
		values, factors := map[string][]float64{}, []graph.Array{{Shape: a.Shape}, {Shape: b.Shape}}
		for i, name := range []string{"a", "b"} {
			for range factors[i].Shape.Size() {
				x := float64(float32(random.NormFloat64()))
				if values[name] = append(values[name], x); learns {
					x = toBFloat16(x)
				}
				factors[i].Data = append(factors[i].Data, x)
			}
		}
		want := graph.Array{Shape: graph.Shape{batch, m, n}, Data: make([]float64, batch*m*n)}
		op.Reference(factors, want)
		session := computetest.Start(t, device, graph.Program{Outputs: map[string]*graph.Node{"c": op.Of(a, b)}}, values)
		session.Run()
		for i, got := range session.Read("c") {
			if !(math.Abs(float64(got)-want.Data[i]) < 1e-4) {
				t.Fatalf("%+v of %v and %v: element %d is %g, not %g", op, a.Shape, b.Shape, i, got, want.Data[i])
			}
		}
		session.Close()
	}
}
