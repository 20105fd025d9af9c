package brainfiles

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// byBdpy is what bdpy reads from the files in testdata.
var byBdpy = func() (expected struct {
	Voxels, Features []float64
	Labels, Stimuli  []string
	Regions          map[string][]int
	Predicted        map[string][]float64
},
) {
	must(0, json.Unmarshal(must(os.ReadFile("testdata/expected.json")), &expected))
	return expected
}()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func needHDF5(t *testing.T) {
	if err := hdf5.Load(); err != nil {
		t.Skip(err)
	}
}

func shared(t *testing.T, path string) string {
	if os.Getenv("PERCEPT_SHARED") == "" {
		t.Skip("set PERCEPT_SHARED to the folder of public data")
	}
	return filepath.Join(os.Getenv("PERCEPT_SHARED"), "data", path)
}

func openBrain(t *testing.T, location string) ports.Brain {
	t.Helper()
	brain, err := Files{}.OpenBrain(t.Context(), location)
	if errors.Is(err, hdf5.ErrNoLibrary) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { brain.Close() })
	return brain
}

func readBrain(t *testing.T, brain ports.Brain, region string) []float64 {
	columns := must(brain.Select(region))
	values := make([]float64, brain.Samples()*len(columns))
	return must(values, brain.Read(t.Context(), lists.Sequence(brain.Samples()), columns, values))
}

func expectEqual[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectBadInput(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !ports.IsBadInput(err) || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want bad input with %q", err, word)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func saveNPY(path string, shape []int, values ...float32) string {
	return must(path, os.WriteFile(path, append(arrayfile.NPYHeader(shape), ports.Array{Values: values}.Bytes()...), 0o666))
}

func TestBDataInEveryFormIsReadAsBdpyReadsIt(t *testing.T) {
	for _, name := range []string{"bdata.h5", "bdata-old.h5", "bdata-v5.mat", "bdata-v73.mat"} {
		t.Run(name, func(t *testing.T) {
			brain := openBrain(t, "testdata/"+name)
			expectEqual(t, "voxels", readBrain(t, brain, ""), byBdpy.Voxels)
			for region, want := range byBdpy.Regions {
				expectEqual(t, region, must(brain.Select(region)), want)
			}
			expectEqual(t, "keys", brain.Keys(), []string{"Run", "stimulus_name"})
			expectEqual(t, "runs", must(brain.Labels(ports.RunKey)), strings.Fields("1 1 1 2 2 2"))
			labels := strings.Fields("2 1.5 n/a 1518878.005958 2 1.5")
			if name == "bdata.h5" {
				labels = byBdpy.Labels
			}
			expectEqual(t, "labels", must(brain.Labels(ports.StimulusKey)), labels)

			expectBadInput(t, failure(brain.Select("ROI_none")), name, `"ROI_none" is empty`)
			expectBadInput(t, failure(brain.Select("ROI_v2")), name, `did you mean "ROI_V2"`)
			expectBadInput(t, failure(brain.Labels("stimulus")), name, `did you mean "stimulus_name"`)
			expectBadInput(t, brain.Read(t.Context(), []int{5, 2}, []int{1, 9}, make([]float64, 4)), name, "sample 3", "column 10 is NaN")
		})
	}
}

func TestWrittenBDataHasTheSameVoxelsLabelsAndRegions(t *testing.T) {
	source, path := openBrain(t, "testdata/bdata.h5"), filepath.Join(t.TempDir(), "new.h5")
	must(0, WriteBData(t.Context(), path, source, map[string][]float64{"ROI_A": {0, 1, 0, 0, 0, 0, 0, 1}}))
	brain := openBrain(t, path)
	expectEqual(t, "voxels", readBrain(t, brain, ""), byBdpy.Voxels)
	expectEqual(t, "region", must(brain.Select("ROI_A")), []int{1, 7})
	for _, key := range source.Keys() {
		expectEqual(t, key, must(brain.Labels(key)), must(source.Labels(key)))
	}
	expectBadInput(t, WriteBData(t.Context(), path, source, nil), "exists already")
}

func TestALocationNarrowsBDataAndChoosesItsLabels(t *testing.T) {
	const location = "testdata/bdata-v5.mat:ROI_V2,labels=Run"
	brain := openBrain(t, location)
	expectEqual(t, "all", must(brain.Select("")), []int{3, 4, 5, 6})
	expectEqual(t, "within", must(brain.Select("ROI_V1")), []int{3})
	features := openFeatures(t, location)
	expectEqual(t, "labels", features.Layout().Labels, strings.Fields("1 1 1 2 2 2"))
	got := make([]float32, 2)
	must(0, features.Read(t.Context(), []int{1}, 1, 2, got))
	expectEqual(t, "units", got, []float32{float32(byBdpy.Voxels[8+3]), float32(byBdpy.Voxels[8+4])})
}

func TestVariablesBesideAnArrayAreItsLabelsAndRegions(t *testing.T) {
	brain := openBrain(t, "testdata/arrays.npz")
	expectEqual(t, "region", readBrain(t, brain, "early"), []float64{0, 2, 4, 6, 8, 10})
	expectEqual(t, "labels", must(brain.Labels(ports.StimulusKey)), strings.Fields("b a b"))
	expectEqual(t, "runs", must(brain.Labels(ports.RunKey)), strings.Fields("1 1 2"))
	expectEqual(t, "other labels", must(openBrain(t, "testdata/arrays.npz:x,labels=run").Labels(ports.StimulusKey)), strings.Fields("1 1 2"))
	expectEqual(t, "no labels", openFeatures(t, "testdata/arrays.npz,labels=").Layout().Labels, nil)
	expectEqual(t, "transposed", readBrain(t, openBrain(t, "testdata/arrays.npz:x.T"), "")[:4], []float64{0, 4, 8, 1})

	for location, want := range map[string]string{
		"arrays.npz:y":              `did you mean "x"`,
		"arrays.npz:x.T":            "Labels has 3 labels, and testdata/arrays.npz:x has 4 samples",
		"arrays.npz:Labels":         "holds text, not numbers",
		"arrays.npz,labels=early":   "add .T",
		"arrays.npz,labels=rnu":     `did you mean "run"`,
		"arrays.npz,label=run":      `did you mean "labels"`,
		"arrays.npz,labels=new.txt": "nor a file",
		"arrays.npy:x":              "no such file",
		"pickled.npz:x":             "never unpickled",
		"pickled.npz":               "x [3 4], y [3 4]: name one",
		"expected.json":             "is not an .npy",
	} {
		expectBadInput(t, failure(Files{}.OpenFeatures(t.Context(), "testdata/"+location)), want)
	}
}

func TestLabelsInATextFileAsEditorsSaveIt(t *testing.T) {
	folder := t.TempDir()
	path := saveNPY(filepath.Join(folder, "a,b.npy"), []int{2, 2}, 1, 2, float32(math.Inf(1)), 4)
	if keys := openBrain(t, path).Keys(); len(keys) > 0 {
		t.Errorf("keys %v", keys)
	}
	for _, text := range []string{"a b\nc\n", "\uFEFFa b\r\nc", "\n a b \r\rc\r\n\n", "\xff\xfea\x00 \x00b\x00\n\x00c\x00"} {
		must(0, os.WriteFile(filepath.Join(folder, "a,b.labels.txt"), []byte(text), 0o600))
		expectEqual(t, "labels", openFeatures(t, path).Layout().Labels, []string{"a b", "c"})
	}
	features := openFeatures(t, path)
	must(0, features.Read(t.Context(), []int{0, 1}, 1, 1, make([]float32, 2)))
	expectBadInput(t, features.Read(t.Context(), []int{1}, 0, 2, make([]float32, 2)), `sample 2 ("c"), unit 1 is infinite`)

	must(0, os.WriteFile(filepath.Join(folder, "runs.txt"), []byte("run\n1\n2\n"), 0o600))
	expectBadInput(t, failure(Files{}.OpenBrain(t.Context(), path+",runs=runs.txt")), "has 3 labels", "2 samples", `"run" is a heading`)
}

// The sums are SciPy's and NumPy's.
func TestPublishedArrays(t *testing.T) {
	for location, want := range map[string][3]float64{
		"fmri/digit69_28x28.mat:fmriTrn,labels=labelTrn": {90, 3092, 9566.612901512775},
		"fmri/digit69_28x28.mat:stimTest":                {10, 784, 773590.0},
		"fmri/V1_mean_figure.mat:R2.T":                   {80, 797, 176539.38760173222},
		"fmri/caffenet_feature_std.mat:conv1":            {96, 1, 21245.742488861084},
		"ridge/testdata_nfeat.npz:w_2d":                  {50, 100, 109.00838457370291},
	} {
		brain := openBrain(t, shared(t, location))
		values, sum := readBrain(t, brain, ""), 0.0
		for i, value := range values {
			sum += value * float64(i%7)
		}
		if brain.Samples() != int(want[0]) || len(values) != int(want[0]*want[1]) || math.Abs(sum-want[2]) > 1e-10*math.Abs(want[2]) {
			t.Errorf("%s: %d samples, %d values, sum %v", location, brain.Samples(), len(values), sum)
		}
	}
}
