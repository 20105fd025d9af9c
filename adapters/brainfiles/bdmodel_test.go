package brainfiles

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/ports"
)

func predict(t *testing.T, folder string, x []float64) ([]float64, error) {
	decoder, err := OpenDecoder(t.Context(), folder)
	if err != nil {
		return nil, err
	}
	var predicted []float64
	for sample := range slices.Chunk(x, decoder.Voxels) {
		for units, err := range decoder.Blocks {
			if err != nil {
				return nil, err
			}
			for unit, sum := range units.Biases {
				voxels, weights := units.Unit(unit)
				for i, weight := range weights {
					if voxels != nil {
						i = int(voxels[i])
					}
					sum += float64(weight) * sample[i]
				}
				predicted = append(predicted, sum)
			}
		}
	}
	return predicted, nil
}

func copyOf(t *testing.T, name string) string {
	folder := t.TempDir()
	return must(folder, os.CopyFS(filepath.Join(folder, "model"), os.DirFS("testdata/"+name)))
}

func TestBdpyDecodersPredictAsInBdpy(t *testing.T) {
	needHDF5(t)
	julia := copyOf(t, "sparse")
	must(0, os.WriteFile(filepath.Join(julia, "model", "W.mat"), must(os.ReadFile("testdata/julia-W.mat")), 0o600))
	for folder, name := range map[string]string{"testdata/sparse": "sparse", "testdata/dense": "dense", "testdata/chunked": "chunked", julia: "sparse"} {
		got, want := must(predict(t, folder, byBdpy.Voxels)), byBdpy.Predicted[name]
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
			t.Errorf("%s: got %v, want %v", folder, got, want)
		}
	}
	expectEqual(t, "shape", must(OpenDecoder(t.Context(), "testdata/chunked")).Shape, []int{2, 3, 2})
}

func TestABdpyDecoderWithFilesMissingIsRefused(t *testing.T) {
	needHDF5(t)
	for missing, want := range map[string]string{
		"W/00000000.mat": "00000000.mat", "W/00000001.mat": "unfinished", "b/00000001.mat": "00000001.mat", "x_norm.mat": "x_norm.mat", "W": "neither W.mat",
	} {
		folder := copyOf(t, "chunked")
		must(0, os.RemoveAll(filepath.Join(folder, "model", missing)))
		expectBadInput(t, failure(predict(t, folder, byBdpy.Voxels)), want)
	}
}

func TestABdpyDecodersConstantVoxelsAndDeadUnits(t *testing.T) {
	folder, nan := t.TempDir(), float32(math.NaN())
	for name, values := range map[string][]float32{
		"W": {2, nan, 7, nan}, "b": {1, nan}, "x_mean": {10, 20}, "x_norm": {4, 0}, "y_mean": {100, 200}, "y_norm": {3, 0},
	} {
		file := must(os.Create(filepath.Join(folder, name+".mat")))
		must(0, arrayfile.WriteMAT(file, name, ports.Array{Shape: []int{len(values) / 2, 2}, Values: values}))
		file.Close()
	}
	expectEqual(t, "predicted", must(predict(t, folder, []float64{18, 25})), []float64{((18-10)/4*2+1)*3 + 100, 200})
}

// The sum is that of bdpy's x·W + b.
func TestPublishedBdpyDecoder(t *testing.T) {
	needHDF5(t)
	folder := shared(t, "bdmodel")
	x, sum := make([]float64, must(OpenDecoder(t.Context(), folder)).Voxels), 0.0
	for i := range x {
		x[i] = float64(i % 5)
	}
	for i, value := range must(predict(t, folder, x)) {
		sum += value * float64(i%7)
	}
	if want := 277.3251320768818; math.Abs(sum-want) > 1e-6 {
		t.Errorf("got %v, want %v", sum, want)
	}
}
