package brainfiles

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func openFeatures(t *testing.T, location string) ports.Features {
	t.Helper()
	features, err := Files{}.OpenFeatures(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { features.Close() })
	return features
}

func writeFeatures(t *testing.T, path string, layout ports.FeatureLayout, values []float32, byUnit bool) {
	writer := must(Files{}.CreateFeatures(path, layout))
	defer writer.Close()
	units := layout.Units()
	for first := 0; byUnit && first < units; first += 5 {
		var block []float32
		for row := range slices.Chunk(values, units) {
			block = append(block, row[first:min(first+5, units)]...)
		}
		must(0, writer.WriteUnits(first, block))
	}
	for sample := layout.Samples - 1; !byUnit && sample >= 0; sample-- {
		must(0, writer.WriteSample(sample, values[sample*units:][:units]))
	}
	must(0, writer.Commit(t.Context()))
}

func TestAFolderOfFeaturesIsReadAsBdpyReadsIt(t *testing.T) {
	needHDF5(t)
	features := openFeatures(t, "testdata/features/conv")
	expectEqual(t, "labels", features.Layout().Labels, byBdpy.Stimuli)
	expectEqual(t, "shape", features.Layout().Shape, []int{2, 3, 4})
	samples, got := []int{2, 0, 2, 1}, make([]float32, 4*6)
	for first := 0; first < 24; first += 6 {
		must(0, features.Read(t.Context(), samples, first, 6, got))
		for i, value := range got {
			if want := byBdpy.Features[samples[i/6]*24+first+i%6]; value != float32(want) {
				t.Fatalf("value %d from unit %d on is %v, not %v", i, first, value, want)
			}
		}
	}
	must(0, openFeatures(t, "testdata/features/conv,index=testdata/index.mat").Read(t.Context(), []int{0}, 0, 3, got[:3]))
	expectEqual(t, "indexed", got[:3], []float32{float32(byBdpy.Features[23]), float32(byBdpy.Features[0]), float32(byBdpy.Features[5])})
	expectBadInput(t, failure(Files{}.OpenFeatures(t.Context(), "testdata/features")), "folder of one layer", "conv")
}

func TestWrittenFeaturesComeBackUnderTheirLabels(t *testing.T) {
	layout := ports.FeatureLayout{Samples: 5, Labels: []string{"../up", "a/b", "a%2Fb", ".", "錯視: 1"}, Shape: []int{2, 3, 4}}
	values := make([]float32, 5*24)
	for i := range values {
		values[i] = rand.New(rand.NewPCG(uint64(i), 1)).Float32()
	}
	for name, byUnit := range map[string]bool{"new/a.npy": true, "new/b.npy": false, "new/c": true, "new/d/": false, "": true} {
		folder := t.TempDir()
		path := folder + "/" + name
		writeFeatures(t, path, layout, values, byUnit)
		features := openFeatures(t, path)
		var samples []int
		for _, label := range layout.Labels {
			samples = append(samples, slices.Index(features.Layout().Labels, label))
		}
		got := make([]float32, len(values))
		must(0, features.Read(t.Context(), samples, 0, 24, got))
		expectEqual(t, name, got, values)
		expectEqual(t, "shape", features.Layout().Shape, layout.Shape)
		expectEqual(t, "hidden files", must(filepath.Glob(filepath.Dir(filepath.Clean(path))+"/.*")), nil)
		expectBadInput(t, failure(Files{}.CreateFeatures(path, layout)), "exists already")
	}
}

func TestUnfinishedFeaturesLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a.npy", "b"} {
		writer := must(Files{}.CreateFeatures(filepath.Join(folder, name), ports.FeatureLayout{Samples: 2, Shape: []int{1}}))
		must(0, writer.WriteSample(1, []float32{1}))
		if writer.Commit(t.Context()) == nil {
			t.Error("half of the samples were committed")
		}
		must(0, writer.Close())
	}
	layout := ports.FeatureLayout{Samples: 2, Labels: []string{"Cat", "cat"}, Shape: []int{1}}
	expectBadInput(t, failure(Files{}.CreateFeatures(filepath.Join(folder, "c"), layout)), `1 ("Cat") and 2 ("cat") would share a file`)
	expectBadInput(t, failure(Files{}.CreateFeatures(filepath.Join(folder, "d.mat"), layout)), "name an .npy file")
	expectEqual(t, "left", must(os.ReadDir(folder)), nil)
}

func TestOnlyTheFilesAskedForMustBeSound(t *testing.T) {
	folder, other := t.TempDir(), t.TempDir()
	writeFeatures(t, folder, ports.FeatureLayout{Samples: 4, Shape: []int{2}}, []float32{1, 2, 3, float32(math.NaN()), 5, 6, 7, 8}, false)
	writeFeatures(t, other, ports.FeatureLayout{Samples: 1, Shape: []int{3}}, []float32{1, 2, 3}, false)
	must(0, os.Truncate(filepath.Join(folder, "2.mat"), 150))
	must(0, os.Rename(filepath.Join(other, "0.mat"), filepath.Join(folder, "3.mat")))
	must(0, os.WriteFile(filepath.Join(folder, "._0.mat"), nil, 0o600))
	features, got := openFeatures(t, folder), make([]float32, 2)
	must(0, features.Read(t.Context(), []int{1, 0}, 0, 1, got))
	expectEqual(t, "sound", got, []float32{3, 1})
	for sample, want := range map[int]string{1: "1.mat: unit 2 is NaN", 2: "2.mat is cut off", 3: "3.mat:feat has the shape [1 3]"} {
		expectBadInput(t, features.Read(t.Context(), []int{sample}, 0, 2, got), want)
	}
}
