package computetest

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// specialValues checks each function across its range, and that none hides a NaN: a run must
// be able to see that it has diverged.
func specialValues(t *testing.T, device ports.Compute) {
	x := []float64{math.NaN(), 0, math.Inf(1), math.Inf(-1), 0x1p-149, 1e-40, 0x1p-126, 1e-30, 1e-6, 1 - 0x1p-20, 1, 1 + 0x1p-20, 1e4, -1e4, 1e30, -1e30, 87, -87, 200, -200}
	for step := -640; step <= 640; step++ {
		x = append(x, float64(step)/64)
	}
	g := graph.New()
	input := g.Input("x", 1, len(x))
	half := g.Scalar(0.5)
	program := graph.Program{Outputs: map[string]*graph.Node{"largest": input.Max(1)}}
	for f := range graph.FuncCount {
		program.Outputs[f.String()] = input.Map(f, []*graph.Node{half, half}[:f.Arity()-1]...)
	}
	program.Outputs["maximum, second"] = half.Map(graph.Maximum, input)
	session := Start(t, device, program, map[string][]float64{"x": x})
	defer session.Close()
	session.Run()
	for f := range graph.FuncCount {
		floor := 1e-37
		if f == graph.GELU || f == graph.GELUGrad {
			floor = 4e-7
		}
		for i, result := range session.Read(f.String()) {
			got, want := float64(result), float64(float32(f.Eval(float64(float32(x[i])), 0.5, 0.5)))
			huge := math.Abs(x[i]) > 1e20 && (f == graph.GELU || f == graph.GELUGrad)
			if same := got == want || math.IsNaN(got) && math.IsNaN(want); !same && !huge && !(math.Abs(got-want) <= 5e-7*math.Abs(want)+floor) {
				t.Errorf("%v(%g) = %g, want %g", f, x[i], got, want)
			}
		}
	}
	for _, name := range []string{"largest", "maximum, second"} {
		if got := session.Read(name)[0]; !math.IsNaN(float64(got)) {
			t.Errorf("%s of a NaN is %g", name, got)
		}
	}
}

// cutOffGradients checks that what a limit cuts off gets no gradient, even an infinite one.
func cutOffGradients(t *testing.T, device ports.Compute) {
	x := graph.New().Input("x", 1, 4)
	program := graph.Program{Outputs: map[string]*graph.Node{}}
	for name, limited := range map[string]*graph.Node{"relu": x.ReLU(), "clamp": x.Clamp(0, 20)} {
		grads, err := autodiff.Gradients(limited.Sqrt().Sum(1), []*graph.Node{x})
		must(t, err)
		program.Outputs[name] = grads[0]
	}
	session := Start(t, device, program, map[string][]float64{"x": {-2, 4, -0.5, 16}})
	defer session.Close()
	session.Run()
	for name := range program.Outputs {
		if got, want := session.Read(name), []float32{0, 0.25, 0, 0.125}; !slices.Equal(got, want) {
			t.Errorf("the gradient of the root of a %s is %v, want %v", name, got, want)
		}
	}
}

func contract(t *testing.T, device ports.Compute) {
	g := graph.New()
	weights, count := g.Parameter("weights", graph.Init{}, 2, 2), g.Buffer("count", graph.Init{}, 1)
	program := graph.Program{
		Outputs: map[string]*graph.Node{"y": g.Input("x", 2, 2).MatMulT(weights.Scale(2))},
		Updates: map[string]*graph.Node{"count": count.Shift(1)},
	}
	s := Start(t, device, program, map[string][]float64{"x": {1, 0, 0, 1}, "weights": {1, 2, 3, 4}, "count": {0}})
	defer s.Close()
	expect := func(when, name string, want ...float32) {
		t.Helper()
		if got := s.Read(name); !slices.Equal(got, want) {
			t.Errorf("%s, %s = %v, want %v", when, name, got, want)
		}
	}
	s.Run()
	expect("at first", "y", 2, 6, 4, 8)
	s.Write("weights", []float32{0, 1, 1, 0})
	s.Run()
	expect("after new weights", "y", 0, 2, 2, 0)

	halve := Start(t, device, graph.Program{Updates: map[string]*graph.Node{"weights": weights.Scale(0.5)}}, nil)
	defer halve.Close()
	must(t, halve.Executable.Run(t.Context(), s.Bindings))
	s.Run()
	expect("after another program's update", "y", 0, 1, 1, 0)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Executable.Run(cancelled, s.Bindings); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run returned %v", err)
	}
	for mistake, tensor := range map[string]ports.Tensor{"none": 0, "the wrong size": s.tensors["count"], "the output": s.tensors["y"]} {
		bindings := s.Bindings
		bindings.Inputs = maps.Clone(s.tensors)
		bindings.Inputs["x"] = tensor
		if err := s.Executable.Run(t.Context(), bindings); err == nil || !strings.Contains(err.Error(), `"`) {
			t.Errorf("binding %s as an input returned %v, which names no tensor", mistake, err)
		}
	}
	expect("after three runs and some refused", "count", 3)
	must(t, device.UploadBytes(s.tensors["weights"], []uint8{0, 255, 128, 1}))
	s.Run()
	expect("after new weights as bytes", "y", 0, 256, 510, 2)
	if device.Upload(s.tensors["x"], make([]float32, 3)) == nil || device.UploadBytes(s.tensors["x"], make([]uint8, 5)) == nil {
		t.Error("an upload of the wrong size was accepted")
	}
}
