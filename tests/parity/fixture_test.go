package parity

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

type fixture struct {
	// whole is a folder with every element of every tensor, if there is one.
	whole string
	// cancelled counts the gradients that are truly zero.
	cancelled int
	Options   ports.Options
	// Nudged replaces elements of perturbed parameters, to keep rounding away from kinks.
	Nudged map[string]map[int]float32
	// Images numbers each step's images, if some were skipped for a maximum within rounding of a tie.
	Images []int
	// Gain scales the perturbed weights, if it is given.
	Gain                               float64
	Version, Width, Size, Batch, Steps int
	Rate, Momentum                     float64
	WeightDecay                        float64 `json:"weight_decay"`
	EdgeWeight                         float64 `json:"edge_weight"`
	Tensors                            map[string]*summary
}

// summary describes one of PyTorch's float64 tensors.
type summary struct {
	Shape        graph.Shape
	Scale        float64
	Float32Error float64 `json:"float32_error"`
	Samples      []float64
	// Projections are sums with random signs, over the root of the count. Their error is about
	// the root mean square of the elements' errors.
	Projections []float64
}

const (
	gradient   = "gradient/"
	change     = "change/"
	stepLoss   = "step/"
	inference  = "inference/"
	layer      = "layer/"
	statistics = "statistics/"

	wholeVariable = "PERCEPT_PARITY_WHOLE"
)

func decode(t *testing.T, path string, into any, version *int) {
	t.Helper()
	file := must(os.Open(path + ".json.gz"))(t)
	defer file.Close()
	if err := json.NewDecoder(must(gzip.NewReader(file))(t)).Decode(into); err != nil || *version != 1 {
		t.Fatalf("%s has version %d, error %v: record it again, as tests/parity/doc.go says", path, *version, err)
	}
}

func load(t *testing.T, path string) *fixture {
	t.Helper()
	f := &fixture{Gain: 1}
	decode(t, path, f, &f.Version)
	// The gradient of a bias that a normalisation cancels is rounding noise, so it takes the largest
	// gradient as its scale. Nothing else may be zero.
	largest := 0.0
	for _, name := range f.names(gradient) {
		largest = max(largest, f.Tensors[name].Scale)
	}
	for name, tensor := range f.Tensors {
		if tensor.Scale > 1e-12*largest {
			continue
		}
		if !strings.HasPrefix(name, gradient) || !strings.HasSuffix(name, ".bias") {
			t.Fatalf("%s is zero in the fixture", name)
		}
		tensor.Scale = largest
		f.cancelled++
	}
	return f
}

func (f *fixture) names(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.Tensors)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

func referenceBound(s *summary) float64 { return 1e-8 * s.Scale }

// compare checks every tensor of the fixture whose name has one of the prefixes.
func (f *fixture) compare(t *testing.T, got map[string][]float64, bound func(*summary) float64, prefixes ...string) {
	t.Helper()
	for _, prefix := range prefixes {
		var worstName string
		var worstShare, worstRelative float64
		for _, name := range f.names(prefix) {
			want := f.Tensors[name]
			if len(got[name]) != want.Shape.Size() {
				t.Fatalf("%s has %d elements, and PyTorch's has shape %v", name, len(got[name]), want.Shape)
			}
			difference := f.difference(t, name, got[name])
			if !(difference <= bound(want)) {
				t.Errorf("%s is off by %.3g; the bound is %.3g, the scale %.3g, and PyTorch's float32 error %.3g", name, difference, bound(want), want.Scale, want.Float32Error)
			}
			if share := difference / bound(want); share >= worstShare {
				worstName, worstShare, worstRelative = name, share, difference/want.Scale
			}
		}
		if worstName == "" {
			t.Fatalf("compared nothing for %q", prefix)
		}
		t.Logf("worst is %s: %.2g of its scale, %.2g of its bound", worstName, worstRelative, worstShare)
	}
}

func (f *fixture) difference(t *testing.T, name string, got []float64) (worst float64) {
	want := f.Tensors[name]
	for i, sample := range choices("samples/"+name, len(want.Samples), len(got), func(at int) float64 { return got[at] }) {
		worst = max(worst, math.Abs(sample-want.Samples[i]))
	}
	signs := hashes("signs/" + name)
	for bit, projection := range want.Projections {
		sum := 0.0
		for i, value := range got {
			sum += value * (1 - 2*float64(signs(i)>>bit&1))
		}
		worst = max(worst, math.Abs(sum/math.Sqrt(float64(len(got)))-projection))
	}
	if f.whole != "" {
		whole := make([]float64, len(got))
		must(binary.Decode(must(os.ReadFile(filepath.Join(f.whole, name+".f64")))(t), binary.LittleEndian, whole))(t)
		for i, value := range got {
			worst = max(worst, math.Abs(value-whole[i]))
		}
	}
	return worst
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
