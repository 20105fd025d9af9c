package experiment_test

import (
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/labdata"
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
			"This run follows the recipe of the ICPNet paper, except for the teacher and the choice of epoch.",
			"The paper has LVP-Net.", "5% of the training pictures, which is held out",
		},
		"training.select=test data.name=fashion-mnist": {"except for the teacher.", "Teacher: outline"},
		"training.select=test backbone.options.width=8 data.train_limit=500 losses.hed.weight=0 training.optimizer.momentum=0.8 evaluation.per_condition=7": {
			"in the 6 ways", "width 8", "500 pictures of MNIST", "Losses: 1 × cross-entropy.", "Teacher: none", "momentum 0.8", "7 in each",
		},
	} {
		c := rig.Must(config.Load("../../configs/icpnet-mnist.yaml", config.Overrides{Sets: strings.Fields(sets)}))(t).Jobs[0].Config
		notes := rig.Must(lab.Notes(t.Context(), c, labdata.Library{Logger: zap.NewNop()}.OpenOffline))(t)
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
