package brainfiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

var twoSamples = ports.FeatureLayout{Samples: 2, Labels: []string{"a", "b"}, Shape: []int{1}}

// killWriter leaves what a killed process would: all its files, and no lock.
func killWriter(t *testing.T, path string, hasCommitted bool) {
	writer := must(Files{}.CreateFeatures(path, twoSamples))
	must(0, writer.WriteUnits(0, []float32{1, 2}))
	if _, err := (Files{}).CreateFeatures(path, twoSamples); !ports.IsBadInput(err) || !strings.Contains(err.Error(), "another process") {
		t.Errorf("a second writer of %s gave %v", path, err)
	}
	if hasCommitted {
		must(0, writer.Commit(t.Context()))
	}
	switch w := writer.(type) {
	case *npyWriter:
		w.lock.Release()
	case *storeWriter:
		w.lock.Release()
	}
}

func TestAKilledWriterBlocksNoSecondTry(t *testing.T) {
	for _, hasCommitted := range []bool{false, true} {
		for _, name := range []string{"x.npy", "store", "."} {
			folder := t.TempDir()
			path := filepath.Join(folder, name)
			killWriter(t, path, hasCommitted)
			writeFeatures(t, path, twoSamples, []float32{3, 4}, true)
			got := make([]float32, 2)
			must(0, openFeatures(t, path).Read(t.Context(), []int{0, 1}, 0, 1, got))
			if left := must(filepath.Glob(filepath.Join(folder, ".percept*"))); left != nil || got[0] != 3 || got[1] != 4 {
				t.Errorf("%s holds %v, beside %v", name, got, left)
			}
		}
	}
}

func TestAFileThatTookAKilledWritersPlaceIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.npy")
	killWriter(t, path, true)
	must(0, os.WriteFile(path, []byte("mine"), 0o666))
	if _, err := (Files{}).CreateFeatures(path, twoSamples); !ports.IsBadInput(err) || string(must(os.ReadFile(path))) != "mine" {
		t.Error(err)
	}
}
