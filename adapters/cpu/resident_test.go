package cpu_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports/computetest"
)

func TestDeferredWeightsAreReadOnlyWhenNeeded(t *testing.T) {
	const side = 600
	g := graph.New()
	x := g.Input("x", 2, side)
	packed, plain := g.Buffer("packed", graph.Init{}, side, side), g.Buffer("plain", graph.Init{}, side)
	program := graph.Program{Outputs: map[string]*graph.Node{"y": x.MatMulT(packed).Add(plain)}}
	device := newDevice(t, cpu.Options{})
	session := computetest.Start(t, device, program, noiseFor(map[string]*graph.Node{"x": x, "packed": packed, "plain": plain}))
	defer session.Close()
	session.Run()
	want, stored := session.Read("y"), map[string][]float32{"packed": session.Read("packed"), "plain": session.Read("plain")}

	reads, errUnreadable := map[string]*int{}, errors.New("unreadable")
	failure := errUnreadable
	for name, values := range stored {
		reads[name] = new(0)
		if err := device.Defer(session.Bindings.Variables[name], len(values), func(into []float32) error {
			if failure == nil {
				*reads[name]++
				copy(into, values)
			}
			return failure
		}); err != nil {
			t.Fatal(err)
		}
	}
	if err := session.Executable.Run(t.Context(), session.Bindings); !errors.Is(err, errUnreadable) {
		t.Fatalf("a run with unreadable weights gave %v", err)
	}
	failure = nil
	for range 2 {
		if session.Run(); !slices.Equal(session.Read("y"), want) || *reads["packed"] != 1 || *reads["plain"] != 1 {
			t.Fatalf("the result differs, or the weights were read %d and %d times", *reads["packed"], *reads["plain"])
		}
	}
	// Only the weights that were packed have given their memory back.
	for name, count := range map[string]int{"packed": 2, "plain": 1} {
		if !slices.Equal(session.Read(name), stored[name]) || *reads[name] != count {
			t.Errorf("%s has changed, or was read %d times and not %d", name, *reads[name], count)
		}
	}
}

func TestDeferredWeightsOutlastTheStepThatPadsThem(t *testing.T) {
	const side = 600
	g := graph.New()
	x, weights := g.Input("x", 2, side+2), g.Buffer("weights", graph.Init{}, side, side)
	program := graph.Program{Outputs: map[string]*graph.Node{"y": x.MatMulT(weights.Pad(1, 1, 1))}}
	device := newDevice(t, cpu.Options{Threads: 3})
	session := computetest.Start(t, device, program, noiseFor(map[string]*graph.Node{"x": x, "weights": weights}))
	defer session.Close()
	session.Run()
	want, stored := session.Read("y"), session.Read("weights")
	for range 20 {
		if err := device.Defer(session.Bindings.Variables["weights"], len(stored), func(into []float32) error {
			copy(into, stored)
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		if session.Run(); !slices.Equal(session.Read("y"), want) {
			t.Fatal("the result differs")
		}
	}
}
