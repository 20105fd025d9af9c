package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const least = "data: {folder: pictures}\nbackbone: {name: icpnet, options: {width: 16}}\n"

func save(t *testing.T, folder, text string) string {
	path := filepath.Join(folder, "trial.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// loadOne reads a config that has no matrix.
func loadOne(path string, environment, sets []string) (experiment.Config, error) {
	plan, err := Load(path, Overrides{Environment: environment, Sets: sets})
	if err != nil {
		return experiment.Config{}, err
	}
	plan.Jobs[0].Config.AsPaths = nil
	return plan.Jobs[0].Config, nil
}

func TestFilesAsPeopleSaveThemGiveOneConfig(t *testing.T) {
	folder := t.TempDir()
	want := experiment.Defaults()
	want.Name, want.Seed, want.Data.Folder = "trial", 1<<64-1, filepath.Join(folder, "pictures")
	want.Backbone = experiment.Plugin{Name: "icpnet", Options: ports.Options{"width": 16}}
	want.Losses = map[string]experiment.LossConfig{"a": {Weight: 1}, "b": {Weight: 1}, "c": {Weight: 1, Options: ports.Options{"eta": 0.5}}, "d": {}}
	want.Training.Epochs, want.Training.Flip, want.Training.Optimizer.Rate, want.Evaluation.Gratings = 100, true, 0.002, false
	text := least + `seed: 18446744073709551615
losses:
  a:
  b: {}
  c: {options: {eta: .5}}
  d: {weight: 0}
teacher:
training: {epochs: 1e2, flip: Yes, optimizer: {rate: 2e-3}}
evaluation: {gratings: off}
`
	for _, variant := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), "---\n" + text + "---\n", strings.TrimSpace(text)} {
		if got := rig.Must(loadOne(save(t, folder, variant), nil, nil))(t); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave\n%+v, want\n%+v", variant, got, want)
		}
	}
}

func TestAnOverrideAddsToTheDefaultLoss(t *testing.T) {
	usual, added := experiment.LossConfig{Weight: 1}, experiment.LossConfig{Weight: 0.5}
	for losses, want := range map[string]map[string]experiment.LossConfig{
		"":                 {"cross-entropy": usual, "hed": added},
		"losses:":          {"cross-entropy": usual, "hed": added},
		"losses: {mine: }": {"mine": usual, "hed": added},
	} {
		got := rig.Must(loadOne(save(t, t.TempDir(), least+losses), nil, []string{"losses.hed.weight=0.5"}))(t)
		if !reflect.DeepEqual(got.Losses, want) {
			t.Errorf("%q gave %v, want %v", losses, got.Losses, want)
		}
	}
}

func TestPaddedNumbersAreDecimal(t *testing.T) {
	path := save(t, t.TempDir(), least+"name: '007'\ntraining: {epochs: 010, batch: 008}\n")
	got := rig.Must(loadOne(path, []string{"PERCEPT_DATA_TEST_LIMIT=0100"}, []string{"seed=042", "data.train_limit=00"}))(t)
	if got.Name != "007" || got.Training.Epochs != 10 || got.Training.Batch != 8 || got.Seed != 42 || got.Data.TestLimit != 100 {
		t.Errorf("got %+v", got)
	}
}

func TestFlagsOverrideTheEnvironmentWhichOverridesTheFile(t *testing.T) {
	path := save(t, t.TempDir(), least+"losses: {cross-entropy: , my_loss: , hed: {weight: 3}}\ntraining: {epochs: 1, batch: 2}\n")
	t.Chdir(t.TempDir())
	got := rig.Must(loadOne(path, []string{
		"PERCEPT_TRAINING_EPOCHS=5", "PERCEPT_SEED=9", "PERCEPT_TRAINING_OPTIMIZER_WEIGHT_DECAY=1e-2", "PERCEPT_TRAINING_BATCH=",
		"PERCEPT_LOSSES_CROSS_ENTROPY_WEIGHT=2", "PERCEPT_LOSSES_MY_LOSS_WEIGHT=4", "PERCEPT_LOSSES_HED_OPTIONS_ETA=0.3",
		"PERCEPT_BACKBONE_OPTIONS_DROP_PATH=0.1", "PERCEPT_DATA_TRAIN_LIMIT=50", "PERCEPT_PLUGIN_DIR=/x", "PERCEPT_VERSION=0.3.1", "SEED=1",
	}, []string{
		"training.epochs=6", "training.epochs=7", "name=1.10", "data.folder=a,b=c", "data.mean=0.5", "losses.new.options.x=1",
		"backbone.options={size: 32}", "training.schedule={name: step, milestones: [2, 4]}",
	}))(t)
	want := experiment.Defaults()
	want.Name, want.Seed = "1.10", 9
	want.Data = experiment.DataConfig{Folder: rig.Must(filepath.Abs("a,b=c"))(t), TrainLimit: 50, Mean: []float64{0.5}}
	want.Backbone = experiment.Plugin{Name: "icpnet", Options: ports.Options{"width": 16, "size": 32, "drop_path": "0.1"}}
	want.Losses = map[string]experiment.LossConfig{
		"cross-entropy": {Weight: 2}, "my_loss": {Weight: 4},
		"hed": {Weight: 3, Options: ports.Options{"eta": "0.3"}}, "new": {Weight: 1, Options: ports.Options{"x": "1"}},
	}
	want.Training.Epochs, want.Training.Batch, want.Training.Optimizer.WeightDecay = 7, 2, 0.01
	want.Training.Schedule.Name, want.Training.Schedule.Milestones = "step", []int{2, 4}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v, want\n%+v", got, want)
	}
}

func expectFault(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMistakesInTheFileAreNamed(t *testing.T) {
	for added, want := range map[string]string{
		"trianin: {}":                             `unknown key "trianin": did you mean "training"?`,
		"training: {optimizer: {momentun: }}":     `training.optimizer: unknown key "momentun": did you mean "momentum"?`,
		"training: {Epochs: 1, epochs: 2}":        `did you mean "epochs"?`,
		"losses: {hed: {wieght: 1}}":              `losses.hed: unknown key "wieght"`,
		"losses: {hed: 0.01}":                     "{weight: 1}",
		"losses: {HED: }":                         "lower case",
		"losses: {hed: {weight: -1}}":             "losses.hed.weight must be at least 0, not -1",
		"losses: {hed: {options: {eta: }}}":       "losses.hed.options.eta has no value",
		"losses: {hed: {options: {eta: {}}}}":     "losses.hed.options.eta must be a number",
		"training: {epochs: 2.5}":                 "training.epochs must be a whole number",
		"training: {epochs: true}":                "training.epochs must be a whole number",
		"training: {epochs: 0}":                   "training.epochs must be at least 1",
		"training: {flip: 1}":                     "true or false",
		"training: {optimizer: {rate: .nan}}":     "must be a number",
		"training: {optimizer: {rate: '0,1'}}":    `must be a number, not the text "0,1"`,
		"training: {optimizer: {name: adam}}":     `did you mean "adamw"?`,
		"training: {schedule: {milestones: [3]}}": "only for the schedule step",
		"training: {schedule: {name: step}}":      "needs training.schedule.milestones",
		"training: {1: 2}":                        `unknown key "1"`,
		"training: [1]":                           "training must be a section",
		"seed: -1":                                "seed must be a whole number from 0",
		"seed: 1\nseed: 2":                        `line 4: mapping key "seed" already defined`,
		"name: 1.10":                              "in quotes",
		"kind: encoding\nbrain: x":                `unknown kind "encoding"`,
		"version: 2\nnovelty: x":                  "version is 2",
		"---\nseed: 1":                            "more than one YAML document",
		"training:\n\tepochs: 1":                  "line 4",
		strings.Repeat("#", MaxBytes):             "at most",
	} {
		path := save(t, t.TempDir(), least+added)
		_, err := loadOne(path, nil, nil)
		expectFault(t, err, path, want)
	}
	_, err := loadOne(save(t, t.TempDir(), ""), nil, nil)
	expectFault(t, err, "data.name or data.folder must be given")
	_, err = loadOne("absent.yaml", nil, nil)
	expectFault(t, err, "absent.yaml")
}

func TestMistakesInOverridesAreNamed(t *testing.T) {
	path := save(t, t.TempDir(), least)
	for set, want := range map[string]string{
		"training.epoch=3": `did you mean "epochs"?`, "training.epochs": "key=value", "training.epochs=": "has no value",
		"training.epochs=1.5": "whole number", "seed.x=1": "has no key", "training=3": "section", "=1": "unknown key",
	} {
		_, err := loadOne(path, nil, []string{set})
		expectFault(t, err, "--set "+set, want)
	}
	for variable, want := range map[string]string{"PERCEPT_TRAINING_EPOCH": `did you mean "epochs"?`, "PERCEPT_LOSSES_HED": "{weight: 1}"} {
		_, err := loadOne(path, []string{variable + "=3"}, nil)
		expectFault(t, err, variable, want)
	}
}

func TestAWrittenConfigLoadsAsItWasFromAnotherFolder(t *testing.T) {
	for _, path := range append(rig.Must(filepath.Glob("../../configs/*.yaml"))(t), save(t, t.TempDir(), least+"name: '007'")) {
		written := rig.Must(Marshal(rig.Must(loadOne(path, nil, nil))(t)))(t)
		again := rig.Must(Marshal(rig.Must(loadOne(save(t, t.TempDir(), string(written)), nil, nil))(t)))(t)
		if string(again) != string(written) {
			t.Errorf("%s became\n%s\nand then\n%s", path, written, again)
		}
	}
}
