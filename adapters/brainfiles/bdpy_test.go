package brainfiles

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func TestBdpyReadsWhatIsWritten(t *testing.T) {
	python := os.Getenv("PERCEPT_BDPY_PYTHON")
	if python == "" {
		t.Skip("set PERCEPT_BDPY_PYTHON to a Python that has bdpy")
	}
	folder, values := t.TempDir(), make([]float32, 2*60)
	for i := range values {
		values[i] = float32(i) / 7
	}
	for path, shape := range map[string][]int{
		"true/conv": {3, 4, 5}, "true/fc": {60}, "decoded/conv/S1/VC": {3, 4, 5}, "decoded/fc/S1/VC": {60}, "conv.npy": {3, 4, 5},
	} {
		layout := ports.FeatureLayout{Samples: 2, Labels: []string{"größe_trial01", "n015.2"}, Shape: shape}
		writeFeatures(t, filepath.Join(folder, path), layout, values, path[0] == 'd')
	}
	marks := map[string][]float64{"ROI_V1": {1, 1, 1, 0, 0, 0, 0, 0}}
	must(0, WriteBData(t.Context(), filepath.Join(folder, "bdata.h5"), openBrain(t, "testdata/bdata.h5"), marks))
	if output, err := exec.CommandContext(t.Context(), python, "testdata/read_with_bdpy.py", folder).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
