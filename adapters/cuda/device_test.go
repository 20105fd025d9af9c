//go:build nvidia

package cuda_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/cuda"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/graph/graphtest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/computetest"
)

func newDevice(t testing.TB, options cuda.Options) *cuda.Device {
	t.Helper()
	device, err := cuda.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	return device
}

func TestConformance(t *testing.T) {
	computetest.Run(t, newDevice(t, cuda.Options{}))
}

// inParts cuts every batch as finely as a lack of memory could.
type inParts struct{ ports.Compute }

func (d inParts) Compile(ctx context.Context, program graph.Program) (ports.Executable, error) {
	compiled, err := d.Compute.Compile(ctx, program)
	if err != nil {
		return nil, err
	}
	return compiled, cuda.CutBatch(compiled, compile.BatchSize(program))
}

func TestABatchInPartsGivesTheSameResults(t *testing.T) {
	device := inParts{newDevice(t, cuda.Options{})}
	for _, family := range graphtest.Families {
		for seed, split := 0, 0; split < 4; seed++ {
			example := family.Example(seed, graphtest.Large)
			if program := example.WithGradients(t); compile.BatchSize(program) > 1 {
				computetest.Compare(t, device, example, program)
				split++
			}
		}
	}
}

func noise(size int) []float64 {
	values := make([]float64, size)
	for i := range values {
		values[i] = float64(graph.Noise(uint32(i), uint32(size))) - 0.5
	}
	return values
}

// twoConvolutions has one that is a plain matrix product, and one that runs on tiles.
func twoConvolutions(t *testing.T, device ports.Compute) (plain, tiled []float32) {
	g := graph.New()
	x, small, large := g.Input("x", 2, 32, 32, 64), g.Parameter("small", graph.Init{}, 64, 64, 1, 1), g.Parameter("large", graph.Init{}, 32, 64, 5, 5)
	program := graph.Program{Outputs: map[string]*graph.Node{"plain": x.Conv(small, graph.Window{}), "tiled": x.Conv(large, graph.Window{}).Shift(1)}}
	session := computetest.Start(t, device, program, map[string][]float64{
		"x": noise(x.Shape.Size()), "small": noise(small.Shape.Size()), "large": noise(large.Shape.Size()),
	})
	defer session.Close()
	session.Run()
	return session.Read("plain"), session.Read("tiled")
}

func TestTF32RoundsProductsButNotTiles(t *testing.T) {
	plain, tiled := twoConvolutions(t, newDevice(t, cuda.Options{}))
	roundedPlain, roundedTiled := twoConvolutions(t, newDevice(t, cuda.Options{TF32: true}))
	worst := 0.0
	for i := range plain {
		worst = max(worst, math.Abs(float64(plain[i]-roundedPlain[i])))
	}
	if worst < 1e-5 || worst > 5e-3 || !slices.Equal(tiled, roundedTiled) {
		t.Errorf("TF32 moves a product by %g; tiles are unchanged: %v", worst, slices.Equal(tiled, roundedTiled))
	}
}

func TestKernelsAreCachedAndDamageIsRepaired(t *testing.T) {
	options := cuda.Options{Cache: filepath.Join(t.TempDir(), "kernels"), Profile: true}
	run := func() (result []float32, file string, info os.FileInfo) {
		device := newDevice(t, options)
		_, result = twoConvolutions(t, device)
		times, err := device.Profile()
		if err != nil || !slices.ContainsFunc(times, func(k ports.KernelTime) bool { return k.Name == "product" && k.Calls == 2 && k.Seconds > 0 }) {
			t.Errorf("the profile lacks two products: %v, %v", times, err)
		}
		files, _ := filepath.Glob(filepath.Join(options.Cache, "*"))
		if len(files) != 1 {
			t.Fatalf("the cache holds %v", files)
		}
		info, _ = os.Stat(files[0])
		return result, files[0], info
	}
	want, file, first := run()
	if got, _, second := run(); !slices.Equal(got, want) || !os.SameFile(first, second) {
		t.Error("a second run compiled again, or gave other bits")
	}
	if err := os.Truncate(file, first.Size()/2); err != nil {
		t.Fatal(err)
	}
	if got, _, third := run(); !slices.Equal(got, want) || third.Size() != first.Size() {
		t.Error("a damaged file was not replaced")
	}
}
