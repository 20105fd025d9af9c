package e2e

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/core/release"
)

func TestVersion(t *testing.T) {
	d := newDesk(t)
	build := ask[release.Build](d, "--version")
	if said := d.run("--version"); build.Version == "" || build.Platform != runtime.GOOS+"/"+runtime.GOARCH || !strings.HasPrefix(said, "percept "+build.Version) {
		t.Errorf("got %+v and %q", build, said)
	}
}

func TestInitWritesConfigsThatRunWhereTheyLie(t *testing.T) {
	d := newDesk(t)
	if examples := ask[scaffold.Examples](d, "init lab"); !slices.Contains(examples.Written, "configs/quickstart.yaml") {
		t.Errorf("got %+v", examples)
	}
	if d.run("schema") != d.read("lab/configs/percept.schema.json") {
		t.Error("init and schema differ")
	}
	d.run("check lab/configs/paper/table-6.yaml --case resnet18 --set data.name=mnist-sample --set data.train_limit=40 --set data.test_limit=10" +
		" --set training.batch=4 --set training.validation=0.25 --set backbone.options.size=32 --set backbone.options.width=8")
	d.finish(d.start("init tiny.yaml"), 2, "not a directory")
	d.finish(d.start("plugins new backbon tiny"), 2, `"backbone"`)
}

func TestCompletion(t *testing.T) {
	d := newDesk(t)
	// It is not a program, so completing its name cannot have started it.
	d.write("plugins/percept-backbone-icicle", nil)
	d.write("cases.yaml", []byte("matrix: {cases: {narrow: , wide: }}"))
	d.write("study.yaml", []byte("kind: decoding"))
	d.environment = []string{"PERCEPT_PLUGIN_DIR=" + d.path("plugins")}
	// The last word is cobra's directive: 4 offers no files, 0 offers them, 8 only those of these extensions.
	for typed, want := range map[string]string{
		"run t":                           "yaml yml :8",
		"run tiny.yaml --device c":        "cpu cuda :4",
		"run cases.yaml --case w":         "wide :4",
		"run tiny.yaml --set training.ep": "training.epochs= :6",
		"run study.yaml --set tuning.f":   "tuning.folds= :6",
		"plugins new de":                  "decoder :4",
		"plugins describe loss/h":         "loss/hed :0",
		"plugins test ici":                "icicle :0",
		"bench ic":                        "icicle icpnet :4",
		"reconstruct --generator ic":      "icnn :4",
		"predict --weights endstop-m":     "endstop-mnist :0",
		"predict --weights runs/":         ":0",
	} {
		if got := strings.Join(strings.Fields(d.run("__complete "+typed)), " "); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
	d.finish(d.start("completion csh"), 2, "csh")
}
