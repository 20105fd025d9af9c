package illusionfiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzTree makes the measures' table of trials from files with the names in its lines.
func FuzzTree(f *testing.F) {
	f.Add("S1/V1/recon_image_normalized-abuttingLine005_trial01.tiff\nS1/V1/abuttingLine005.png\nstimulus_feature/fillingin001_noise07.PNG\nS1/a.jpg")
	f.Fuzz(func(t *testing.T, names string) {
		folder := t.TempDir()
		for name := range strings.SplitSeq(names[:min(len(names), 512)], "\n") {
			if path := filepath.Join(folder, name); filepath.IsLocal(name) && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
				_ = os.WriteFile(path, nil, 0o666)
			}
		}
		tree, err := OpenTree(t.Context(), folder, nil)
		if fuzzing.Refused(t, err, folder) {
			return
		}
		for _, trial := range tree.Trials {
			if trial.Stimulus.Name == "" || trial.Number < 0 || filepath.Dir(trial.File) != filepath.Join(folder, trial.Subject, trial.Area) {
				t.Fatalf("%+v", trial)
			}
		}
	})
}
