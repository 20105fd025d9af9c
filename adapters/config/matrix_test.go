package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const sweep = least + `training: {epochs: 9}
matrix:
  cases:
    wide: {backbone.options.width: 32, training: {batch: 60}}
    other: {backbone: {name: resnet18}}
    base:
  seed: [1, 2]
`

func TestAMatrixExpandsInItsOrderAndOverridesTakeEffect(t *testing.T) {
	path := save(t, t.TempDir(), sweep)
	for _, trial := range []struct {
		Overrides
		want string
	}{
		{Overrides{}, "wide_seed-1 1 60 32; wide_seed-2 2 60 32; other_seed-1 1 40 <nil>; other_seed-2 2 40 <nil>; base_seed-1 1 40 16; base_seed-2 2 40 16"},
		{Overrides{Sets: []string{"seed=7", "training.batch=4"}}, "wide 7 4 32; other 7 4 <nil>; base 7 4 16"},
		{Overrides{Environment: []string{"PERCEPT_SEED=7"}, Cases: []string{"base", "wide"}}, "wide 7 60 32; base 7 40 16"},
		{Overrides{Sets: []string{"matrix.seed=[5]", "matrix.cases.base.training.batch=2", "training.batch=3"}}, "wide_seed-5 5 3 32; other_seed-5 5 3 <nil>; base_seed-5 5 2 16"},
		{Overrides{Sets: []string{"matrix.training.batch=[1, 2]", "seed=0"}, Cases: []string{"wide"}}, "wide_training.batch-1 0 1 32; wide_training.batch-2 0 2 32"},
	} {
		var got []string
		for _, job := range rig.Must(Load(path, trial.Overrides))(t).Jobs {
			got = append(got, fmt.Sprint(job.Name, " ", job.Config.Seed, " ", job.Config.Training.Batch, " ", job.Config.Backbone.Options["width"]))
		}
		if strings.Join(got, "; ") != trial.want {
			t.Errorf("%+v gave %q", trial.Overrides, got)
		}
	}
}

func TestAnAxisTakesAnyKeyDottedOrNested(t *testing.T) {
	for _, text := range []string{"{losses.hed.weight: [0.1, 0.2]}", "{losses: {hed: {weight: [0.1, 0.2]}}}"} {
		plan := rig.Must(Load(save(t, t.TempDir(), least+"matrix: "+text), Overrides{Sets: []string{"losses.hed.options.eta=0.3"}}))(t)
		if last := plan.Jobs[len(plan.Jobs)-1].Config; last.Name != "trial: losses.hed.weight 0.2" || last.Losses["hed"].Weight != 0.2 || len(last.Losses) != 2 {
			t.Errorf("%s gave %+v", text, plan.Jobs)
		}
	}
	plan := rig.Must(Load(save(t, t.TempDir(), least+"matrix: {backbone.name: [../a, A, a]}"), Overrides{}))(t)
	if got := []string{plan.Jobs[0].Name, plan.Jobs[1].Name, plan.Jobs[2].Name}; !reflect.DeepEqual(got, []string{"a", "A-2", "a-3"}) {
		t.Errorf("the folders are %q", got)
	}
}

func TestMistakesInAMatrixAreNamed(t *testing.T) {
	ten := "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"
	for text, want := range map[string]string{
		"{sede: [1]}":                         `did you mean "seed"?`,
		"{seed: 1}":                           "must be a list",
		"{seed: []}":                          "must be a list",
		"[1]":                                 "matrix must be a section",
		"{seed: [1, 1]}":                      "would be the same",
		"{training.epochs: [1, 0]}":           "run training.epochs-0: training.epochs must be at least 1",
		"{cases: [a, b]}":                     "a name for each case",
		"{cases: {a/b: }}":                    "a case's name",
		"{cases: {a: {training.epoch: 1}}}":   `matrix.cases.a: training: unknown key "epoch"`,
		"{cases: {a: {matrix: {seed: [1]}}}}": "top of a file",
		"{training.batch: [1], training: {batch: [2]}}":                                             "given twice",
		"{seed: " + ten + ", training: {batch: " + ten + ", epochs: " + ten + ", flip: [on, off]}}": "2000 runs",
	} {
		_, err := Load(save(t, t.TempDir(), least+"matrix: "+text), Overrides{})
		expectFault(t, err, want)
	}
	path := save(t, t.TempDir(), sweep)
	for want, overrides := range map[string]Overrides{
		`did you mean "wide"?`:          {Cases: []string{"wied"}},
		`did you mean "base"?`:          {Sets: []string{"matrix.cases.bsae.seed=1"}},
		"which --case leaves out":       {Sets: []string{"matrix.cases.base.seed=1"}, Cases: []string{"wide"}},
		"nothing is trained":            {Sets: []string{"weights={run}.pth"}, Environment: []string{"PERCEPT_TRAINING_EPOCHS=1"}},
		"run base_seed-1: the override": {Sets: []string{"matrix.cases.base.weights=a.pth", "matrix.cases.base.training.epochs=1"}},
		"both as an axis":               {Sets: []string{"matrix.seed=[3, 4]", "seed=1"}},
		"would be the same":             {Sets: []string{"backbone.options.width=8", "training.batch=2"}},
	} {
		_, err := Load(path, overrides)
		expectFault(t, err, want)
	}
}

func TestAConfigExtendsAnotherWhosePathsStayItsOwn(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, sweep+"name: base\nteacher: {name: precomputed, options: {folder: labels}}\n")
	inner := filepath.Join(folder, "inner")
	_ = os.Mkdir(inner, 0o777)
	plan := rig.Must(Load(save(t, inner, "extends: ../trial.yaml\ntraining: {batch: 3}\n"), Overrides{}))(t)
	last := plan.Jobs[5].Config
	if last.Name != "trial: base" || last.Training.Epochs != 9 || last.Training.Batch != 3 || last.Data.Folder != filepath.Join(folder, "pictures") ||
		last.AsPaths["teacher.options.folder"] != filepath.Join(folder, "labels") {
		t.Errorf("%+v", last)
	}
	plan = rig.Must(Load(save(t, inner, "extends: ../trial.yaml\nbackbone: {name: vgg16, options: {size: 32}}\nmatrix: {seed: [4], cases: {wide: {training.epochs: 2}, new: {training.epochs: 3}}}"), Overrides{}))(t)
	if wide := plan.Jobs[0].Config; len(plan.Jobs) != 4 || wide.Seed != 4 || wide.Training.Epochs != 2 ||
		!reflect.DeepEqual(wide.Backbone.Options, ports.Options{"size": 32, "width": 32}) {
		t.Errorf("%+v", plan)
	}
	for text, want := range map[string]string{"extends: trial.yaml": "in a circle", "extends: absent.yaml": "extends absent.yaml: no such file", "extends: [a]": "one config"} {
		_, err := Load(save(t, inner, text), Overrides{})
		expectFault(t, err, want)
	}
}
