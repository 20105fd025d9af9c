package experiment_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestNotesNameEachDepartureFromThePaper(t *testing.T) {
	// With no copy of MNIST in the cache, the built-in digits stand in for it.
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	compute, plugins := rig.Start(t)
	lab := experiment.Lab{Compute: compute, Plugins: plugins, Progress: rig.Silent{}}
	for sets, want := range map[string][]string{
		"": {
			"This run follows the ICPNet paper's recipe for ICPNet (γ = 0.01), except for the teacher and the choice of epoch.",
			"The paper has LVP-Net.", "5% of the training pictures, which is held out",
		},
		"training.select=test data.name=fashion-mnist": {"except for the teacher.", "Teacher: outline"},
		"training.select=test backbone.options.width=8 data.train_limit=500 losses.hed.weight=0 training.optimizer.momentum=0.8 evaluation.per_condition=7": {
			"in 4 ways from the ICPNet paper's recipe for Group 5", "width 8", "500 pictures of MNIST", "momentum 0.8", "7 in each",
		},
	} {
		c := rig.Must(config.Load("../../configs/icpnet-mnist.yaml", config.Overrides{Sets: strings.Fields(sets)}))(t).Jobs[0].Config
		notes := rig.Must(lab.Notes(t.Context(), c, datasets.Library{Logger: zap.NewNop()}.OpenOffline))(t)
		if !slices.EqualFunc(notes, want, strings.Contains) {
			t.Errorf("%s:\n%s", sets, strings.Join(notes, "\n"))
		}
	}
}

func TestTheOffsetIsMentionedOnlyBeyondSamplingError(t *testing.T) {
	for change, want := range map[results.Estimate]int{
		{Mean: -0.2, Low: -0.3, High: -0.1}: 1, {Mean: 0.2, Low: 0.1, High: 0.3}: 1, {Mean: -0.2, Low: -0.5, High: 0.1}: 0, {}: 0,
	} {
		if got := experiment.OffsetWarnings(results.Gratings{Difference: change}); len(got) != want {
			t.Errorf("%+v: %q", change, got)
		}
	}
}

func TestEveryShippedConfigIsValidAndThePapersFollowItsRecipes(t *testing.T) {
	compute, plugins := rig.Start(t)
	lab := experiment.Lab{Compute: compute, Plugins: plugins, Progress: rig.Silent{}}
	runs := map[string]int{"models": 8, "table-3": 6, "table-5": 5, "table-6": 9, "table-7": 8, "figure-7": 2, "figure-9": 9, "figure-10": 8}
	for _, pattern := range []string{"../../configs/*.yaml", "../../configs/paper/*.yaml"} {
		for _, path := range rig.Must(filepath.Glob(pattern))(t) {
			plan, columns := rig.Must(config.Load(path, config.Overrides{}))(t), map[string]bool{}
			for _, job := range plan.Jobs {
				notes := rig.Must(lab.Departures(t.Context(), job.Config))(t)
				model, rest, _ := strings.Cut(notes[0], ", except for ")
				if columns[model] = true; strings.Contains(pattern, "paper") && (!strings.HasPrefix(model, "This run follows") || rest != "" && rest != "the teacher.") {
					t.Errorf("%s: %q", job.Config.Name, notes)
				}
			}
			if len(columns) != max(1, runs[plan.Name]) {
				t.Errorf("%s has %v", path, columns)
			}
		}
	}
}
