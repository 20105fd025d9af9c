package scans

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzDescription opens the simulated scans by a changed description, as far as their plan.
func FuzzDescription(f *testing.F) {
	f.Add(string(fuzzing.Files(f, "testdata/scans.yaml")[0])+"session: [b]\n", "repetition_time=2")
	f.Add("bids: .\nsession: b\nmask: {file: atlas.nii, values: [2]}\nregress: [trans_x]\nlabel: stimulus_name\none_back: true\nrest: [a]\n", "shift=4")
	const run = "sub-01/ses-a/func/sub-01_ses-a_task-view_run-"
	f.Add("runs: [{bold: derivatives/fmriprep/"+run+"1_space-T1w_desc-preproc_bold.nii.gz, events: "+run+"01_events.tsv}]\nmask: v1.nii.gz\nregress: []\n", "rois.V1=v1.nii.gz")
	f.Fuzz(func(t *testing.T, text, set string) {
		fuzzing.Frugal(t, 256)
		d, err := readDescription(fuzzing.Save(t, t.TempDir(), "scans.yaml", text), strings.Fields(set))
		if err != nil {
			return
		}
		paths := []string{d.BIDS, d.FMRIPrep}
		for _, run := range d.Runs {
			paths = append(paths, run.Bold, run.Events, run.Confounds)
		}
		for _, roi := range d.ROIs {
			paths = append(paths, roi.File)
		}
		if d.Mask != nil {
			paths = append(paths, d.Mask.File)
		}
		for _, path := range paths {
			if path != "" && !filepath.IsLocal(path) || strings.HasPrefix(path, "~") {
				t.Skip("it leads out of the test's files")
			}
		}
		d.folder = "testdata"
		if _, err := d.open(); err != nil && !ports.IsBadInput(err) {
			t.Fatal(err)
		}
	})
}
