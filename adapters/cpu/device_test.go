package cpu_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/graph/graphtest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/computetest"
)

func newDevice(t testing.TB, options cpu.Options) *cpu.Device {
	t.Helper()
	device, err := cpu.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	return device
}

func TestConformance(t *testing.T) {
	for _, name := range []string{"avx512", "avx2", "portable"} {
		t.Run(name, func(t *testing.T) {
			if _, err := kernels.Choose(name); err != nil {
				t.Skip(err)
			}
			t.Parallel()
			computetest.Run(t, newDevice(t, cpu.Options{Kernels: name}))
		})
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	devices := []*cpu.Device{newDevice(t, cpu.Options{Threads: 1}), newDevice(t, cpu.Options{Threads: 2}), newDevice(t, cpu.Options{Threads: 5})}
	for _, family := range slices.Concat(graphtest.Families, graphtest.Wide) {
		for seed := range 8 {
			example := family.Example(seed, graphtest.Large)
			program := example.WithGradients(t)
			first := map[string][]float32{}
			for _, device := range devices {
				session := computetest.Start(t, device, program, example.Values)
				session.Run()
				for name := range program.Outputs {
					if got := session.Read(name); first[name] == nil {
						first[name] = got
					} else if !slices.Equal(got, first[name]) {
						t.Fatalf("%v\n%s differs with %d threads", example, name, device.Device().Threads)
					}
				}
				session.Close()
			}
		}
	}
}

// descent is a training step: per-sample work, sums over the batch, then an update.
func descent(t *testing.T, device ports.Compute) *computetest.Session {
	g := graph.New()
	kernel := g.Parameter("kernel", graph.Init{}, 16, 16, 5, 5)
	x := g.Input("x", 6, 12, 12, 16)
	loss := x.Conv(kernel, graph.Window{}).Normalize(1e-5, 1, 2).GELU().MeanAll()
	grads, err := autodiff.Gradients(loss, []*graph.Node{kernel})
	if err != nil {
		t.Fatal(err)
	}
	values := noiseFor(map[string]*graph.Node{"x": x, "kernel": kernel})
	session := computetest.Start(t, device, graph.Program{Updates: map[string]*graph.Node{"kernel": kernel.Sub(grads[0])}}, values)
	t.Cleanup(session.Close)
	return session
}

func TestAStepAllocatesNothing(t *testing.T) {
	session := descent(t, newDevice(t, cpu.Options{Threads: 2}))
	if allocations := testing.AllocsPerRun(20, session.Run); allocations > 0 {
		t.Errorf("a step allocates %v times", allocations)
	}
}

// fuse is a context that is cancelled after it has been asked a number of times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelledStepChangesAllOrNothing(t *testing.T) {
	session := descent(t, newDevice(t, cpu.Options{Threads: 3}))
	before := session.Read("kernel")
	session.Run()
	after := session.Read("kernel")
	if slices.Equal(before, after) {
		t.Fatal("the step changes nothing")
	}
	for checks := int64(0); ; checks++ {
		session.Reset()
		ctx := &fuse{Context: t.Context()}
		ctx.left.Store(checks)
		err := session.Executable.Run(ctx, session.Bindings)
		if err == nil {
			if checks < 6 || !slices.Equal(session.Read("kernel"), after) {
				t.Errorf("after %d checks, a finished step gave other weights", checks)
			}
			return
		}
		if !errors.Is(err, context.Canceled) || !slices.Equal(session.Read("kernel"), before) {
			t.Fatalf("cancelled at check %d: %v, or the weights changed", checks, err)
		}
	}
}

func TestShortMemoryTakesFewerThreadsThenRefuses(t *testing.T) {
	roomy := descent(t, newDevice(t, cpu.Options{Threads: 5}))
	tight := descent(t, newDevice(t, cpu.Options{Threads: 5, Memory: roomy.WorkingBytes()}))
	roomy.Run()
	tight.Run()
	if tight.WorkingBytes() > roomy.WorkingBytes()*3/4 || !slices.Equal(tight.Read("kernel"), roomy.Read("kernel")) {
		t.Errorf("%d bytes in place of %d, or other weights", tight.WorkingBytes(), roomy.WorkingBytes())
	}
	program := graph.Program{Outputs: map[string]*graph.Node{"y": graph.New().Input("x", 2, 1<<20).GELU()}}
	if _, err := newDevice(t, cpu.Options{Memory: 1 << 20}).Compile(t.Context(), program); !ports.IsBadInput(err) {
		t.Errorf("a program beyond the memory gave %v", err)
	}
}

func TestBadOptionsAreBadInput(t *testing.T) {
	for _, options := range []cpu.Options{{Threads: -1}, {Threads: cpu.MaxThreads + 1}, {Kernels: "sse"}} {
		if _, err := cpu.New(options); !ports.IsBadInput(err) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

// These are large enough for each product and loop to be cut in other places by other numbers of cores.
func TestThreadsChangeNoBitOfALargeStep(t *testing.T) {
	for _, batch := range []int{1, 5} {
		g := graph.New()
		weights := []*graph.Node{g.Parameter("up", graph.Init{}, 1100, 70), g.Parameter("down", graph.Init{}, 90, 1100), g.Parameter("gain", graph.Init{}, 1100)}
		x := g.Input("x", batch, 203, 70)
		hidden := x.MatMulT(weights[0]).Normalize(1e-5, 0, 1).Mul(weights[2]).Normalize(1e-5, -1).GELU()
		grads, err := autodiff.Gradients(hidden.MatMulT(weights[1]).LogSoftmax(-1).MeanAll(), weights)
		if err != nil {
			t.Fatal(err)
		}
		program := graph.Program{Outputs: map[string]*graph.Node{"dup": grads[0], "ddown": grads[1], "dgain": grads[2]}}
		values := noiseFor(map[string]*graph.Node{"x": x, "up": weights[0], "down": weights[1], "gain": weights[2]})
		first := map[string][]float32{}
		for _, threads := range []int{1, 2, 7} {
			session := computetest.Start(t, newDevice(t, cpu.Options{Threads: threads}), program, values)
			session.Run()
			for name := range program.Outputs {
				if threads == 1 {
					first[name] = session.Read(name)
				} else if !slices.Equal(session.Read(name), first[name]) {
					t.Errorf("batch %d: %s differs with %d threads", batch, name, threads)
				}
			}
		}
	}
}

func noiseFor(leaves map[string]*graph.Node) map[string][]float64 {
	values := map[string][]float64{}
	for name, leaf := range leaves {
		for i := range leaf.Shape.Size() {
			values[name] = append(values[name], float64(graph.Noise(uint32(i), uint32(leaf.Shape.Size()))))
		}
	}
	return values
}
