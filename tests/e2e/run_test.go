package e2e

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/tests/rig"
)

func TestOneSeedGivesTheSameBytesWithAnyThreads(t *testing.T) {
	d := newDesk(t)
	d.run("run tiny.yaml --out 1 --threads 1")
	d.run("run tiny.yaml --out 2 --threads 2")
	d.run("run 1/config.yaml --out 5 --threads 5")
	d.run("run tiny.yaml --out other --set seed=6")
	for _, file := range []string{"/weights.safetensors", "/results.json", "/gratings.csv", "/report.html", "/config.yaml"} {
		if one := d.read("1" + file); one != d.read("2"+file) || one != d.read("5"+file) {
			t.Error(file, "differs")
		}
	}
	if d.read("1/weights.safetensors") == d.read("other/weights.safetensors") {
		t.Error("the seed has no effect")
	}
}

func TestARunReportsWhatItsSavedWeightsDo(t *testing.T) {
	d := newDesk(t)
	run := ask[results.Run](d, "run tiny.yaml --out a --set evaluation.per_condition=0 --set training.select=test --set losses.hed.weight=0.01")
	if run.Data.Train != 60 || run.Data.Validation != 0 || run.Clean.Correct != run.Training.Epochs[run.Training.ChosenEpoch-1].Selection.Correct {
		t.Errorf("%+v, clean %+v, epochs %+v", run.Data, run.Clean, run.Training.Epochs)
	}
	page := d.read("a/report.html")
	for _, want := range []string{"chosen on the test pictures", "not comparable", "LVP-Net", "Table 6"} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	again := ask[experiment.Evaluation](d, "evaluate --weights a/weights.safetensors --data mnist-sample --limit 40 --gratings")
	if !reflect.DeepEqual(again.Score, run.Clean) || !reflect.DeepEqual(again.Gratings, run.Gratings) || len(again.Gratings.Conditions) != 24 {
		t.Errorf("evaluate gives %+v", again)
	}
}

func TestEarlierResultsAreNeverOverwritten(t *testing.T) {
	d := newDesk(t)
	type outcome struct{ Folder string }
	const quick = "run tiny.yaml --set training.epochs=1 --set evaluation.gratings=false"
	first, second := ask[outcome](d, quick+" --set name=../up").Folder, ask[outcome](d, quick+" --set name=../up").Folder
	if first == second || !strings.HasPrefix(first, "runs") || !d.has(first+"/results.json") || !d.has(second+"/timings.json") {
		t.Fatal(first, second)
	}
	before := d.read(first + "/config.yaml")
	d.finish(d.start(quick+" --set seed=9 --out "+first), 2, first, "never overwritten")
	if d.read(first+"/config.yaml") != before {
		t.Error("the config changed")
	}
	d.finish(d.start(quick+" --out retry --set teacher.name="), 2, "needs edge labels")
	d.write("retry/log.txt", []byte("a job's own log"))
	d.run(quick + " --out retry")
}

func TestAFolderOfPicturesIsLearntAndPredicted(t *testing.T) {
	d := newDesk(t)
	savePictures(d, "study/blocks/train", rig.Cycle(36))
	files := savePictures(d, "study/blocks/test", rig.Cycle(3))
	d.write("study/blocks.yaml", []byte("data: {folder: blocks}\nbackbone: {name: icpnet, options: {width: 8, size: 32}}\ntraining: {epochs: 4, batch: 4}\n"))
	run := ask[results.Run](d, "run study/blocks.yaml --out a")
	if run.Clean.Accuracy != 1 || run.Data.Validation != 4 || run.Gratings.Credits != nil || run.Gratings.Conditions[0].Paper != nil {
		t.Fatalf("%+v %+v", run.Clean, run.Data)
	}

	// Every input is named a.png, and the first map's name is taken by another input.
	original := d.read(files[0])
	d.write("maps/a-edges.png", []byte(original))
	var maps []string
	for i, got := range ask[[]experiment.Prediction](d, "predict --weights a/weights.safetensors --edges maps "+strings.Join(files, " ")+" maps/a-edges.png") {
		best := slices.Index(got.Logits, slices.Max(got.Logits))
		if got.Label != []string{"top", "middle", "bottom"}[i%3] || run.Data.Classes[best] != got.Label || rig.Must(imagefile.Read(d.path(got.Edges)))(t).Width != 32 {
			t.Errorf("%+v", got)
		}
		maps = append(maps, got.Edges)
	}
	if slices.Sort(maps); len(slices.Compact(maps)) != 4 || d.read("maps/a-edges.png") != original {
		t.Error(maps)
	}

	// Alone in its folder, "top" is the first class, but it is the model's last.
	savePictures(d, "tops", rig.Blocks{0})
	if got := ask[map[string]any](d, "evaluate --weights a/weights.safetensors --data tops"); got["accuracy"] != 1.0 {
		t.Error(got)
	}
	d.finish(d.start("evaluate --weights a/weights.safetensors --data mnist-sample"), 2, "class")
	d.finish(d.start("evaluate --weights a/weights.safetensors --data mnist-sampel"), 2, `"mnist-sample"?`)
	d.finish(d.start("predict --weights a/weights.safetensors tiny.yaml"), 2, "tiny.yaml")

	d.write("study/blocks/test/top/cut.png", []byte(original[:40]))
	d.finish(d.start("run study/blocks.yaml --out b"), 2, "cut.png")
	if _, err := os.Stat(d.path("b")); err == nil {
		t.Error("a run that never started left its folder")
	}
}

func TestFlagsOverrideTheConfigsDeviceAndWhatWasUsedIsRecorded(t *testing.T) {
	d := newDesk(t)
	d.write("gpu.yaml", []byte(tiny+"device: cuda\nprecision: tf32\n"))
	d.finish(d.start("check gpu.yaml"), 2, "cannot compute on cuda")
	d.finish(d.start("check gpu.yaml --set precision=fp8"), 2, "gpu.yaml: precision")
	d.finish(d.start("run gpu.yaml --out a --device auto --set training.epochs=1"), 0, "computing on cpu", "percept-cuda is not in", "has no tf32")
	if saved := d.read("a/config.yaml"); !strings.Contains(saved, "device: auto\nprecision: float32\n") || !strings.Contains(d.read("a/timings.json"), `"float32"`) {
		t.Error(saved, d.read("a/timings.json"))
	}
}
