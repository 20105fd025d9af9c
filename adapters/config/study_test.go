package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const leastStudy = "kind: decoding\ntraining: {brain: 'x.mat:X.T', features: y.npy}\n"

func TestAStudyKeepsItsNamesAndFindsItsFiles(t *testing.T) {
	base, folder := t.TempDir(), t.TempDir()
	text := "extends: " + save(t, base, leastStudy) + "\ndata: {path: here}\nareas: [ROI_V2, {name: V1, select: ROI_V1 = 1}]\ntest: {brain: '{data}/{subject}.h5', features: z.npy}"
	got := rig.Must(Load(save(t, folder, text), Overrides{Environment: []string{"PERCEPT_EVALUATION_SHUFFLES=3"}, Sets: []string{"subjects=Ann", "layers=[Conv1]"}}))(t).Study
	want := study.Defaults()
	want.Name, want.Data.Path, want.Evaluation.Shuffles, want.AsPaths = "trial", filepath.Join(folder, "here"), 3, got.AsPaths
	want.Subjects, want.Layers, want.Areas = []string{"Ann"}, []study.Layer{{Name: "Conv1"}}, []study.Area{{Name: "ROI_V2"}, {Name: "V1", Select: "ROI_V1 = 1"}}
	want.Training = []study.Part{{Brain: filepath.Join(base, "x.mat:X.T"), Features: filepath.Join(base, "y.npy")}}
	want.Test = []study.Part{{Brain: "{data}/{subject}.h5", Features: filepath.Join(folder, "z.npy")}}
	if !reflect.DeepEqual(*got, want) {
		t.Errorf("got\n%+v, want\n%+v", *got, want)
	}
}

func TestAStudysMistakesAreNamed(t *testing.T) {
	for text, words := range map[string]string{
		"subject: [a]":                            `did you mean "subjects"`,
		"backbone: {name: icpnet}":                `unknown key "backbone"`,
		"matrix: {seed: [1, 2]}":                  "has no matrix",
		"test: [{brain: a}, {brian: b}]":          `item 2 of test: unknown key "brian": did you mean "brain"`,
		"test: {brain: a}":                        "test, part 1: give either features or images",
		"test: {brain: a, images: b}":             "images need network.weights",
		"test: {brain: a, features: b, only: S2}": "test has no part for the subject S1",
		"subjects: [a, b]":                        "all the subjects would have one brain",
		"layers: [a, b]":                          "all the layers would have the same features",
		"areas: [V1, v1]":                         "v1 is there twice",
		"areas: [../up]":                          "cannot be a name",
		"areas: []":                               "areas is empty",
		"layers: {name: a, picture: [784]}":       "must be [height, width]",
		"evaluation: {trials: average}":           `did you mean "averaged"`,
		"evaluation: {shuffles: 0}":               "must be at least 1",
		"tuning: {folds: 3}":                      "tuning needs tuning.grid",
		"data: {url: here}":                       "data.url needs data.sha256",
	} {
		if _, err := Load(save(t, t.TempDir(), leastStudy+text), Overrides{}); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gave %v, want %q", text, err, words)
		}
	}
	for text, set := range map[string]string{leastStudy: "kind=classification", least: "kind=decoding"} {
		if _, err := Load(save(t, t.TempDir(), text), Overrides{Sets: []string{set}}); err == nil || !strings.Contains(err.Error(), "cannot be overridden") {
			t.Errorf("%s gave %v", set, err)
		}
	}
}

func TestTheRepositorysStudiesAreValid(t *testing.T) {
	const folder = "../../configs/decoding"
	for _, entry := range rig.Must(os.ReadDir(folder))(t) {
		if plan, err := Load(filepath.Join(folder, entry.Name()), Overrides{Sets: []string{"data.path=here"}}); err != nil || plan.Study == nil {
			t.Error(entry.Name(), err)
		}
	}
}
