package config

import (
	"bytes"
	"strings"
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzConfig demands that a resolved config reads back as itself.
func FuzzConfig(f *testing.F) {
	for _, text := range fuzzing.Files(f, "../../configs/*.yaml", "../../configs/*/*.yaml") {
		f.Add(string(text), "", "seed=2", "")
	}
	f.Add("extends: base.yaml\nmatrix:\n  seed: [1, 2]\n  cases: {a: &a {training.epochs: 2}, b: {<<: *a, training: {flip: true}}}\n",
		least+"losses: {hed: {weight: .5}}\nmatrix: {training: {batch: [4]}}\n", "matrix.cases.a.training.optimizer={rate: 1e-2}", "TRAINING_OPTIMIZER_WEIGHT_DECAY=0.1")
	f.Add("extends: base.yaml\n", least, "matrix.backbone.options.size=[8, 16]", "LOSSES_CROSS_ENTROPY_WEIGHT=2")
	f.Fuzz(func(t *testing.T, text, base, set, variable string) {
		folder := t.TempDir()
		path := fuzzing.Save(t, folder, "trial.yaml", keptInFolder(t, text))
		fuzzing.Save(t, folder, "base.yaml", keptInFolder(t, base))
		plan, err := Load(path, Overrides{Sets: strings.FieldsFunc(set, func(r rune) bool { return r == 0 }), Environment: []string{environmentPrefix + variable}})
		if fuzzing.Refused(t, err, path) {
			return
		}
		if len(plan.Jobs) > MaxRuns {
			t.Fatalf("%d runs", len(plan.Jobs))
		}
		resolved := firstResolved(t, plan)
		again, err := Load(fuzzing.Save(t, folder, "resolved.yaml", resolved), Overrides{})
		if err != nil {
			t.Fatalf("%v\n%s", err, resolved)
		}
		if twice := firstResolved(t, again); !bytes.Equal(resolved, twice) {
			t.Fatalf("%s\nreads back as\n%s", resolved, twice)
		}
	})
}

// keptInFolder skips a config that extends a file which the test has not made.
func keptInFolder(t *testing.T, text string) string {
	document, _ := parse(text)
	top, _ := document.(map[string]any)
	if base, _ := top[extendsKey].(string); strings.Contains(base, "/") {
		t.Skip()
	}
	return text
}

func firstResolved(t *testing.T, plan Plan) (text []byte) {
	var err error
	switch {
	case plan.Study != nil:
		text, err = Marshal(*plan.Study)
	case plan.Pipeline != nil:
		text, err = Marshal(*plan.Pipeline)
	default:
		text, err = Marshal(plan.Jobs[0].Config)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}
