package decoderfile_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/decoderfile"
	"github.com/percept-vision/percept/ports"
)

var (
	info   = ports.DecoderInfo{Voxels: 3, Shape: []int{3, 1}, ROI: "V1", Columns: []int{0, 2, 5}, Plugin: "ridge", Options: ports.Options{"alpha": 2.5}, Stimuli: []string{"é"}}
	blocks = []ports.LinearUnits{
		{Voxels: []int32{0, 2, 1, 2}, Weights: []float32{1, -2, 0.5, 3}, Biases: []float64{0.1, -7}},
		{Voxels: []int32{}, Weights: []float32{4, 5, 6}, Biases: []float64{1e9}},
	}
)

func read(t *testing.T, path string) (_ ports.DecoderInfo, found []ports.LinearUnits, err error) {
	decoder, err := decoderfile.Files{}.OpenDecoder(t.Context(), path)
	if err != nil {
		return decoder.DecoderInfo, nil, err
	}
	for units, failure := range decoder.Blocks {
		found, err = append(found, units), failure
	}
	return decoder.DecoderInfo, found, err
}

func write(path string, blocks ...ports.LinearUnits) error {
	w, err := decoderfile.Files{}.CreateDecoder(path, info)
	if err != nil {
		return err
	}
	defer w.Close()
	for _, units := range blocks {
		if err := w.Add(units); err != nil {
			return err
		}
	}
	return w.Commit()
}

func TestNewAndVersion1FilesAreRead(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "new", "model")
	if err := write(fresh, blocks...); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{fresh, "testdata/version1.decoder"} {
		if gotInfo, got, err := read(t, path); err != nil || !reflect.DeepEqual(gotInfo, info) || !reflect.DeepEqual(got, blocks) {
			t.Errorf("%s holds %+v and %v: %v", path, gotInfo, got, err)
		}
	}
}

func TestAnIncompleteDecoderLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	err := write(filepath.Join(folder, "model"), blocks[0])
	if left, _ := os.ReadDir(folder); err == nil || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

func TestEveryCutAndEveryChangedByteIsBadInput(t *testing.T) {
	whole, err := os.ReadFile("testdata/version1.decoder")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "model")
	for at := range whole {
		changed := slices.Clone(whole)
		changed[at] ^= 0x81
		for _, content := range [][]byte{whole[:at], changed} {
			if err := os.WriteFile(path, content, 0o666); err != nil {
				t.Fatal(err)
			}
			if _, _, err := read(t, path); !ports.IsBadInput(err) {
				t.Fatalf("%d bytes with damage at %d give %v", len(content), at, err)
			}
		}
	}
}
