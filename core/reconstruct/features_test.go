package reconstruct

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func all(t *testing.T, f ports.Features) ports.Array {
	return rig.Must(readRows(t.Context(), f, lists.Sequence(f.Layout().Samples)))(t)
}

// The values for AboutMean are those of bdpy's normalize_feature(x, False, False, shift='self', scale=3.5).
func TestRescaling(t *testing.T) {
	flat := InMemory(ports.Array{Shape: []int{1, 8}, Values: []float32{1, 2, 4, 8, -3, 0, 0, 20}}, nil)
	for _, trial := range []struct {
		method Rescaling
		shape  []int
		want   []float32
	}{
		{AboutMean, []int{8}, []float32{2.547896, 3.031931, 4, 5.936139, 0.6117569, 2.063861, 2.063861, 11.74456}},
		{AboutMean, []int{2, 2, 2}, []float32{2.46609, 2.977394, 4, 6.045213, 0.4208774, 1.954787, 1.954787, 12.18085}},
		{AboutZero, []int{8}, []float32{0.5174549, 1.03491, 2.06982, 4.139639, -1.552365, 0, 0, 10.3491}},
		{AboutZero, []int{2, 2, 2}, []float32{0.5904021, 1.180804, 2.361608, 4.723217, -1.771206, 0, 0, 11.80804}},
	} {
		got := all(t, Rescaled(flat, trial.shape, trial.method, 3.5)).Values
		if !slices.EqualFunc(got, trial.want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
			t.Errorf("%s of %v gives %v, not %v", trial.method, trial.shape, got, trial.want)
		}
	}
	if _, err := readRows(t.Context(), Rescaled(filled(2, 1, 8), []int{8}, AboutMean, 1), []int{0}); !ports.IsBadInput(err) {
		t.Error("constant features were rescaled:", err)
	}
}

func TestRescaledFeaturesHaveTheReferenceDeviation(t *testing.T) {
	b := newBench(t, 0)
	references := rig.Must(Deviations(t.Context(), b.backbone, []string{"conv2", "fc7"}, b.pictures, 100, rig.Silent{}))(t)
	for _, layer := range b.layers("conv2", "fc7") {
		shape, reference, total := layer.Features.Layout().Shape, references[layer.Name], 0.0
		own, rescaled := all(t, layer.Features), all(t, Rescaled(layer.Features, shape, AboutMean, reference))
		for sample := range own.Shape[0] {
			total += Deviation(own.Row(sample), shape, 1) / float64(own.Shape[0])
			if got := Deviation(rescaled.Row(sample), shape, 1); math.Abs(got/reference-1) > 1e-5 {
				t.Errorf("%s has a deviation of %v, not %v", layer.Name, got, reference)
			}
		}
		if math.Abs(total/reference-1) > 1e-9 {
			t.Errorf("the reference of %s is %v, not %v", layer.Name, reference, total)
		}
	}
}

func TestNoiseIsEachUnitsOwnErrorInARandomTrial(t *testing.T) {
	truth := InMemory(ports.Array{Shape: []int{2, 2}, Values: []float32{100, 200, 300, 400}}, []string{"b", "a"})
	decoded := ports.Array{Shape: []int{3, 2}, Values: []float32{301, 410, 302, 420, 103, 230}}
	noise := rig.Must(DecodingErrors(t.Context(), InMemory(decoded, []string{"a_trial01", "a_trial02", "b"}), truth))(t)
	noisy := rig.Must(Noisy(filled(1000, 1, 2), noise, 900, 1))(t)
	counts := map[[2]float32]int{}
	for pair := range slices.Chunk(all(t, noisy).Values, 2) {
		counts[[2]float32(pair)]++
	}
	for _, first := range []float32{1001, 1002, 1003} {
		for _, second := range []float32{1010, 1020, 1030} {
			if count := counts[[2]float32{first, second}]; count < 70 || count > 130 || len(counts) != 9 {
				t.Fatalf("nine pairs must be equally likely: %v", counts)
			}
		}
	}
	if _, err := DecodingErrors(t.Context(), InMemory(decoded, []string{"a", "c", "b"}), truth); !ports.IsBadInput(err) || !strings.Contains(err.Error(), `"c"`) {
		t.Error(err)
	}
}

func TestTheNoiseHoldsNoIllusion(t *testing.T) {
	decoded := ports.Array{Shape: []int{6, 1}, Values: []float32{1, 2, 3, 4, 5, 6}}
	for labels, want := range map[string][]float32{
		"cat abuttingLine005 fillingin001 fillingin002 dog abuttingLine006":                      {1, 5},
		"abuttingLine013 abuttingLine005 fillingin001 fillingin002 fillingin002 abuttingLine006": {4, 5},
	} {
		names := strings.Fields(labels)
		truth := InMemory(ports.Array{Shape: decoded.Shape, Values: make([]float32, 6)}, names)
		if noise := rig.Must(DecodingErrors(t.Context(), InMemory(decoded, names), truth))(t); !slices.Equal(noise.Values, want) {
			t.Errorf("the noise of %s is from trials %v", labels, noise.Values)
		}
		if _, err := DecodingErrors(t.Context(), InMemory(decoded, nil), truth); !ports.IsBadInput(err) {
			t.Errorf("trials with no labels were matched to a folder's order: %v", err)
		}
	}
}

func TestLayersAreMatchedByLabel(t *testing.T) {
	labelled := func(labels ...string) Layer {
		return Layer{Features: InMemory(ports.Array{Shape: []int{3, 1}, Values: make([]float32, 3)}, labels)}
	}
	if rows := rig.Must(align([]Layer{labelled("a", "b", "c"), labelled("c", "a", "b")}))(t); !slices.Equal(rows[1], []int{1, 2, 0}) {
		t.Error(rows)
	}
	if _, err := align([]Layer{labelled("a", "b", "c"), labelled("c", "a", "a")}); !ports.IsBadInput(err) {
		t.Error(err)
	}
	if labels := Labels(labelled("a", "b", "a").Features.Layout()); !slices.Equal(labels, []string{"a_trial01", "b", "a_trial02"}) {
		t.Error(labels)
	}
}

func TestPicturesAreLeftOutByContent(t *testing.T) {
	blocks := features.FromDataset(rig.Cycle(5))
	// MATLAB's form of pictures 1 and 3, column by column and from 0 to 1, and a blank one.
	columns := ports.Array{Shape: []int{3, 1024}, Values: make([]float32, 3*1024)}
	for row, index := range []int{1, 3} {
		for i, level := range rig.Must(blocks.Read(index))(t).Pixels {
			columns.Row(row)[i%32*32+i/32] = float32(level) / 255
		}
	}
	unwanted := rig.Must(RowPictures(t.Context(), InMemory(columns, nil)))(t)
	kept, absent, err := Unlike(t.Context(), blocks, features.Pictures{Names: make([]string, 3), Read: func(i int) (picture.Picture, error) { return unwanted[i], nil }})
	if err != nil || absent != 1 || !slices.Equal(kept, []int{0, 2, 4}) {
		t.Error(kept, absent, err)
	}
}
