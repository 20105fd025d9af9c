package scans

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func compute(t *testing.T, path string, sets ...string) (*Scans, []float64, error) {
	s, err := Open(path, sets)
	if err != nil {
		return nil, nil, err
	}
	all := make([]float64, len(s.Trials)*len(s.Voxels))
	return s, all, s.Compute(t.Context(), len(s.Voxels), func(first int, samples []float64) error {
		copy(all[first*len(s.Voxels):], samples)
		return nil
	})
}

func TestTheStepsAreBdpys(t *testing.T) {
	want := rig.GzippedJSON[struct {
		Samples       [][]float64
		Positions     [][3]float64
		Labels        []string
		Runs, Regions []int
	}](t, "testdata/expected.json.gz")
	s, got, err := compute(t, "testdata/scans.yaml")
	if err != nil || len(s.Trials) != len(want.Samples) || len(s.Voxels) != len(want.Regions) {
		t.Fatal(err, s)
	}
	exact, worst := slices.Concat(want.Samples...), 0.0
	for i := range exact {
		worst = max(worst, math.Abs(got[i]-exact[i])/slices.Max(exact))
	}
	if t.Logf("off by %.2g of the scale", worst); !(worst < 1e-9) {
		t.Fail()
	}
	for i, trial := range s.Trials {
		if trial.Label != want.Labels[i] || trial.Run != want.Runs[i] || trial.Session != 1+trial.Run/4 || got[i*len(s.Voxels)] != 0 {
			t.Errorf("trial %d is %+v, and its constant voxel %v", i, trial, got[i*len(s.Voxels)])
		}
	}
	for column, voxel := range s.Voxels {
		inV1, position := want.Regions[column] == 1, s.Position(voxel)
		if slices.Contains(s.Regions[0].Columns, column) == inV1 || slices.Contains(s.Regions[1].Columns, column) != inV1 ||
			!slices.EqualFunc(position[:], want.Positions[column][:], func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
			t.Errorf("column %d is at %v, or in the wrong region", column, position)
		}
	}
	if said := s.Exclusions(); len(said) != 2 || !strings.Contains(said[0], "1 of its 2 repeats") || !strings.Contains(said[1], "Run 4, sub-01_ses-b_task-view_run-1_") {
		t.Errorf("the exclusions are %q", said)
	}
}

const (
	events   = "sub-01/ses-a/func/sub-01_ses-a_task-view_run-01_events.tsv"
	prepared = "derivatives/fmriprep/sub-01/ses-a/func/sub-01_ses-a_task-view_run-1_"
	bold     = prepared + "space-T1w_desc-preproc_bold.nii.gz"
	motion   = prepared + "desc-confounds_timeseries.tsv"
)

// study is a copy of the fixture.
type study struct {
	*testing.T
	folder string
}

func newStudy(t *testing.T) study {
	s := study{t, t.TempDir()}
	if err := os.CopyFS(s.folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s study) path(name string) string { return filepath.Join(s.folder, name) }

func (s study) read(name string) string { return string(rig.Must(os.ReadFile(s.path(name)))(s.T)) }

func (s study) write(name, content string) {
	if err := os.WriteFile(s.path(name), []byte(content), 0o666); err != nil {
		s.Fatal(err)
	}
}

func replacing(name, old, with string) func(study) {
	return func(s study) { s.write(name, strings.Replace(s.read(name), old, with, 1)) }
}

func TestAListedRunIsTheFoundOne(t *testing.T) {
	s := newStudy(t)
	s.write("listed.yaml", "repetition_time: 2\nmask: {file: atlas.nii, values: [1, 2, 3]}\nruns: [{bold: "+bold+", events: "+events+", confounds: "+motion+"}]")
	_, found, _ := compute(t, s.path("scans.yaml"))
	if _, listed, err := compute(t, s.path("listed.yaml")); err != nil || !slices.Equal(listed, found[:len(found)/3]) {
		t.Error(err, listed)
	}
}

func TestChoicesAndWarnings(t *testing.T) {
	s := newStudy(t)
	s.write(strings.Replace(events, "run-01", "run-07", 1), s.read(events))
	replacing(events, "response_time", "other")(s)
	got, _, err := compute(t, s.path("scans.yaml"), "session=a", "subject=01", "exclude.hit_rate=0.25", "regress=framewise_displacement")
	if err != nil || len(got.Trials) != 24 || len(got.Warnings) != 2 || !strings.Contains(got.Warnings[0], "run-07") || !strings.Contains(got.Warnings[1], "1 of the 3 runs") {
		t.Fatal(err, got)
	}
	if got, _, err = compute(t, "testdata/scans.yaml", "repetition_time=4", "session=b"); err != nil || !strings.Contains(strings.Join(got.Warnings, ""), "lasts 188 s, but its events end at 94 s") {
		t.Fatal(err, got)
	}
	if got, _, err = compute(t, s.path("scans.yaml"), "exclude={hit_rate: null, translation: null}", "regress=[]"); err != nil || len(got.Trials) != 40 {
		t.Fatal(err, got)
	}
}

func TestMistakesSayWhere(t *testing.T) {
	moveAtlas := func(s study) {
		atlas := []byte(s.read("atlas.nii"))
		binary.LittleEndian.PutUint32(atlas[292:], math.Float32bits(-19.5))
		s.write("atlas.nii", string(atlas))
	}
	for _, c := range []struct {
		change     func(study)
		set, words string
	}{
		{set: "shfit=2", words: `unknown key "shfit"`},
		{set: "mask={file: atlas.nii, value: 1}", words: `unknown key "value"`},
		{set: "kind=decoding", words: `of kind "decoding"`},
		{set: "task=veiw", words: `did you mean "view"`},
		{set: "mask=atlas.nii", words: "several values"},
		{set: "mask=v1.nii.gz", words: "the ROI HVC has no voxel inside the mask"},
		{set: "shift=8", words: "run-01_events.tsv\", line 12: with the shift, the trial ends at 96 s"},
		{set: "repetition_time=2000", words: "is 2000 s"},
		{set: "exclude.translation=0.001", words: "every run is excluded"},
		{set: "regress=csf", words: `unknown column "csf"`},
		{change: moveAtlas, words: "different grids"},
		{change: replacing("task-view_bold.json", "RepetitionTime", "EchoTime"), words: "has no repetition time"},
		{change: replacing(events, "\n88\t", "\n188\t"), words: "line 13: the event starts at 188 s"},
		{change: func(s study) { s.write(motion, s.read(motion)+"0\t0\t0\t0\t0\t0\t0\n") }, words: "has 48 rows, but its run has 47 volumes"},
		{change: func(s study) { s.write(bold, s.read(bold)[:4000]) }, words: "is cut off in volume"},
		{change: func(s study) { s.write(strings.Replace(bold, "T1w", "MNI_res-2", 1), "") }, words: "set space to one of MNI_res-2, T1w"},
		{change: func(s study) { s.write(strings.Replace(bold, "view", "test", 1), "") }, words: "set task to one of test, view"},
	} {
		s, sets := newStudy(t), []string{c.set}
		if c.change != nil {
			c.change(s)
			sets = nil
		}
		if _, _, err := compute(t, s.path("scans.yaml"), sets...); !ports.IsBadInput(err) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %v, want %s", err, c.words)
		}
	}
}
