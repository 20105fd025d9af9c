package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestCheckEstimatesAndSavesNothingButLabels(t *testing.T) {
	d := newDesk(t)
	got := ask[experiment.Forecast](d, "check tiny.yaml --set data.name=fashion-mnist --set data.train_limit=0")
	if got.Data.Train != 45_000 || got.Data.Classes[1] != "Trouser" || got.TrainingSeconds <= 90_000/got.TrainRate || got.MemoryBytes <= 4*int64(got.Model.Parameters) {
		t.Errorf("%+v", got)
	}
	isLabels := func(path string) bool { return strings.HasPrefix(path, d.path("percept/labels")) }
	if saved := slices.DeleteFunc(rig.Must(filepath.Glob(d.path("*/*/*/*")))(t), isLabels); len(saved) > 0 || d.has("runs") {
		t.Error(saved)
	}
}

func TestBenchTimesBothModes(t *testing.T) {
	d := newDesk(t)
	const bench = "bench icpnet --batch 3 --size 32 --set width=8 --steps 1 --threads 3"
	training, inference := ask[experiment.Throughput](d, bench+" --cpuprofile cpu.prof"), ask[experiment.Throughput](d, bench+" --mode infer")
	if training.ImagesPerSecond <= 0 || inference.ImagesPerSecond <= 0 || inference.MemoryBytes >= training.MemoryBytes ||
		training.Size != 32 || training.Device.Threads != 3 || !d.has("cpu.prof") {
		t.Errorf("%+v\n%+v", training, inference)
	}
}

func TestProfileCountsTheProductsOfTheTimedSteps(t *testing.T) {
	const steps, batch, classes, features = 3, 2, 10, 64
	profile := ask[experiment.Throughput](newDesk(t), "bench resnet18 --mode infer --batch 2 --size 32 --set width=8 --steps 3 --profile --device cpu").Profile
	if !slices.ContainsFunc(profile, func(k ports.KernelTime) bool { return k.Operations == 2*steps*batch*features*classes && k.Seconds > 0 }) {
		t.Errorf("no kernel is the last layer: %+v", profile)
	}
}

func TestPluginsAreListedAndDescribed(t *testing.T) {
	d := newDesk(t)
	listed := ask[[]ports.Manifest](d, "plugins list")
	if !slices.ContainsFunc(listed, func(m ports.Manifest) bool { return m.Kind == ports.KindTeacher && m.Name == "outline" }) {
		t.Error(listed)
	}
	if text := d.run("plugins describe hed"); !strings.Contains(text, "eta") || text != d.run("plugins describe loss/hed") {
		t.Error(text)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	d := newDesk(t)
	for _, command := range []string{"run", "check", "report", "stimuli gratings", "layers", "predict", "evaluate", "bench", "plugins list", "plugins describe"} {
		if help := d.run(command + " --help"); !strings.Contains(help, "Examples:\n  percept "+command) {
			t.Error(help)
		}
	}
}

func TestWrongInputExitsWithStatus2(t *testing.T) {
	d := newDesk(t)
	for arguments, want := range map[string]string{
		"rnu":                           "run",
		"run":                           "percept run --help",
		"run absent.yaml":               "absent.yaml",
		"run tiny.yaml --ot x":          "--ot",
		"run tiny.yaml --device cuda":   "percept-cuda is not in",
		"run tiny.yaml --threads -1":    "threads",
		"run tiny.yaml --kernels sse":   "sse",
		"run tiny.yaml --out tiny.yaml": "tiny.yaml",
		"run tiny.yaml --set training.optimizer.rate=1e30":                              "diverged",
		"check tiny.yaml --set backbone.name=ipcnet":                                    `did you mean "icpnet"?`,
		"check tiny.yaml --set backbone.options.widht=8":                                `did you mean "width"?`,
		"check tiny.yaml --set backbone.options.width=8.5":                              "whole number",
		"check tiny.yaml --set losses.hde.weight=0":                                     `did you mean "hed"?`,
		"check tiny.yaml --set teacher.name=outlines":                                   `did you mean "outline"?`,
		"check tiny.yaml --set data.name=minst":                                         `did you mean "mnist"?`,
		"check tiny.yaml --set data.mean=[1,2]":                                         "mean",
		"check tiny.yaml --set losses.hed.weight=0 --set losses.cross-entropy.weight=0": "needs a loss",
		"bench icpnet --size 1024 --batch 4096":                                         "smaller batch",
		"check tiny.yaml --set losses.cross-entropy.weight=0":                           "no loss reads the logits",
		"predict a.png":                                 "weights",
		"predict --weights tiny.yaml a.png":             "tiny.yaml",
		"evaluate --weights absent --data mnist-sample": "absent",
		"bench icpnet --mode inference":                 `did you mean "infer"?`,
		"bench icpnet --batch 0":                        "batch",
		"bench icpnet --size 33":                        "16",
		"plugins lst":                                   "lst",
		"plugins describe icpnte":                       `did you mean "icpnet"?`,
	} {
		if out := d.finish(d.start(arguments+" --json"), 2, want); out != "" {
			t.Errorf("%s printed %q", arguments, out)
		}
	}
}
