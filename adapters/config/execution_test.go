package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

func TestAJobHoldsItsConfigButNotWhereItRuns(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "m.yaml")
	if err := os.WriteFile(path, []byte(`
executor: slurm
device: cuda
slurm: {memory: 4G}
data: {name: mnist-sample, mean: 0.5}
backbone: {name: icpnet}
teacher: {name: precomputed, options: {folder: edges}}
matrix: {cases: {big: {slurm.memory: 9G}, scored: {weights: "case:big"}}, seed: [1, 2]}`), 0o666); err != nil {
		t.Fatal(err)
	}
	plan, err := Load(path, Overrides{Environment: []string{"PERCEPT_SLURM_AT_ONCE=3"}})
	if err != nil {
		t.Fatal(err)
	}
	big, scored := plan.Jobs[1], plan.Jobs[3]
	if r := big.Resources; plan.Executor != experiment.Slurm || plan.Resources.Memory != "4G" || r.Memory != "9G" || r.GPUs != 1 || r.AtOnce != 3 {
		t.Errorf("%+v and %+v", plan.Resources, r)
	}
	if c := scored.Config; c.Weights != "case:big_seed-2" || c.Backbone.Name != "" || c.Data.Mean != nil {
		t.Errorf("%+v", c)
	}

	frozen, err := Freeze(path, big.Config, big.Config.AsPaths)
	if err != nil || strings.Contains(frozen.Text, "slurm") {
		t.Fatal(frozen.Text, err)
	}
	thawed, err := Thaw(ports.Job{Config: frozen})
	if err != nil {
		t.Fatal(err)
	}
	config := thawed.Jobs[0].Config
	if again, _ := Marshal(config); string(again) != frozen.Text || config.AsPaths["teacher.options.folder"] != filepath.Join(folder, "edges") {
		t.Errorf("%s\n%v", again, config.AsPaths)
	}

	for set, want := range map[string]string{"matrix.cases.big.executor=local": "the same executor", "matrix.cases.scored.weights=case:bog": `did you mean "big"`} {
		if _, err := Load(path, Overrides{Sets: []string{set}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", set, err)
		}
	}
}
