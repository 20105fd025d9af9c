package brainfiles

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const simulatedScans = "../scans/testdata/scans.yaml"

// checkScans compares a brain with what bdpy made of the simulated scans.
func checkScans(t *testing.T, brain ports.Brain) {
	defer brain.Close()
	want := rig.GzippedJSON[struct {
		Samples       [][]float64
		Labels        []string
		Runs, Regions []int
	}](t, "../scans/testdata/expected.json.gz")
	runs := rig.Must(brain.Labels(ports.RunKey))(t)
	if labels := rig.Must(brain.Labels(ports.StimulusKey))(t); !slices.Equal(labels, want.Labels) ||
		!slices.EqualFunc(runs, want.Runs, func(run string, number int) bool { return run == strconv.Itoa(number) }) {
		t.Fatal(labels, runs)
	}
	rows, columns := []int{23, 0, 9}, rig.Must(brain.Select("VoxelData - ROI_HVC"))(t)
	if inV1 := slices.DeleteFunc(lists.Sequence(len(want.Regions)), func(column int) bool { return want.Regions[column] != 1 }); !slices.Equal(columns, inV1) {
		t.Fatal(columns, inV1)
	}
	got := make([]float64, len(rows)*len(columns))
	if err := brain.Read(t.Context(), rows, columns, got); err != nil {
		t.Fatal(err)
	}
	for i, value := range got {
		if exact := want.Samples[rows[i/len(columns)]][columns[i%len(columns)]]; !(math.Abs(value-exact) < 1e-7) {
			t.Errorf("value %d is %v, not %v", i, value, exact)
		}
	}
}

func TestScansAreBrainData(t *testing.T) {
	var warnings []string
	files := Files{Progress: rig.Silent{}, Warn: func(sentence string) { warnings = append(warnings, sentence) }}
	checkScans(t, rig.Must(files.OpenBrain(t.Context(), simulatedScans))(t))
	if len(warnings) != 2 {
		t.Errorf("two runs are excluded, and the warnings are %q", warnings)
	}
	session := rig.Must(files.OpenBrain(t.Context(), simulatedScans+",session=b,exclude.translation=3"))(t)
	defer session.Close()
	if session.Samples() != 16 {
		t.Errorf("two runs of eight trials give %d samples", session.Samples())
	}
}

func TestSavedScansAreTheSameBrainData(t *testing.T) {
	needHDF5(t)
	out := filepath.Join(t.TempDir(), "saved.h5")
	rig.Must(Files{}.Preprocess(t.Context(), simulatedScans, nil, out))(t)
	checkScans(t, rig.Must(Files{}.OpenBrain(t.Context(), out))(t))
	if _, err := (Files{}).Preprocess(t.Context(), simulatedScans, nil, out); !ports.IsBadInput(err) {
		t.Errorf("saving over a file gave %v", err)
	}
}
