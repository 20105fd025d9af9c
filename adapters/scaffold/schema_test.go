package scaffold_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/tests/rig"
)

type validator struct{ *jsonschema.Schema }

func newValidator(t *testing.T, schema []byte) validator {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", rig.Must(jsonschema.UnmarshalJSON(bytes.NewReader(schema)))(t)); err != nil {
		t.Fatal(err)
	}
	return validator{rig.Must(compiler.Compile("schema.json"))(t)}
}

func (v validator) check(t *testing.T, text []byte) error {
	var document any
	if err := yaml.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	return v.Validate(rig.Must(jsonschema.UnmarshalJSON(bytes.NewReader(rig.Must(json.Marshal(document))(t))))(t))
}

var schemaLine = regexp.MustCompile(`^# yaml-language-server: \$schema=(.*)\n`)

// checkConfig follows a config's first line as an editor does, and loads it as the program does.
func (v validator) checkConfig(t *testing.T, path string) {
	text := rig.Must(os.ReadFile(path))(t)
	if _, err := os.Stat(filepath.Join(filepath.Dir(path), string(schemaLine.FindSubmatch(text)[1]))); err != nil {
		t.Error(err)
	}
	if err := v.check(t, text); err != nil {
		t.Errorf("%s: %v", path, err)
	}
	var overrides config.Overrides
	if filepath.Base(path) == "illusion-paper.yaml" {
		overrides.Sets = []string{"data.path=data"}
	}
	plan := rig.Must(config.Load(path, overrides))(t)
	var resolved []byte
	switch {
	case plan.Study != nil:
		resolved = rig.Must(config.Marshal(*plan.Study))(t)
	case plan.Pipeline != nil:
		resolved = rig.Must(config.Marshal(*plan.Pipeline))(t)
	default:
		resolved = rig.Must(config.Marshal(plan.Jobs[0].Config))(t)
	}
	if err := v.check(t, resolved); err != nil {
		t.Errorf("%s, with every key filled in: %v", path, err)
	}
}

func TestEveryExampleIsWrittenAndValid(t *testing.T) {
	examples := rig.Must(scaffold.WriteExamples(t.TempDir(), builtin.All()))(t)
	v := newValidator(t, rig.Must(os.ReadFile(filepath.Join(examples.Folder, "configs/percept.schema.json")))(t))
	shipped := slices.Concat(rig.Must(filepath.Glob("../../configs/*.yaml"))(t), rig.Must(filepath.Glob("../../configs/*/*.yaml"))(t))
	if len(shipped) == 0 || len(examples.Written) != len(shipped)+1 {
		t.Fatalf("wrote %v for %v", examples.Written, shipped)
	}
	for _, original := range shipped {
		path := filepath.Join(examples.Folder, strings.TrimPrefix(original, "../.."))
		if !bytes.HasSuffix(rig.Must(os.ReadFile(path))(t), rig.Must(os.ReadFile(original))(t)) {
			t.Errorf("%s differs from %s", path, original)
		}
		v.checkConfig(t, path)
	}
}

func TestSchemaAgreesWithTheProgram(t *testing.T) {
	v, folder := newValidator(t, rig.Must(scaffold.Schema(builtin.All()))(t)), t.TempDir()
	const (
		classifier = "data: {name: mnist-sample}\nbackbone: {name: mine}\n"
		study      = "kind: decoding\ntraining: {brain: x.npy, features: y.npy}\n"
		pipeline   = "kind: reconstruction\ntraining: {brain: x.npy, features: y.npy}\ngenerators: {gan: {checkpoint: g.pt}}\n"
	)
	path := filepath.Join(folder, "config.yaml")
	_ = os.WriteFile(filepath.Join(folder, "study.yaml"), []byte(study), 0o666)
	for text, isGood := range map[string]bool{
		classifier: true,
		classifier + "losses: {hed: , mine: {options: {a: 1}}}":                    true,
		classifier + "training: {flip: yes, optimizer: {rate: 1e-3}}":              true,
		classifier + "report: {gradcam: final}":                                    true,
		classifier + "plugins: [./percept-loss-a, {kind: loss, name: b, path: b}]": true,
		classifier + "matrix: {seed: [1, 2], training: {optimizer.rate: [1, 2]}}":  true,
		classifier + "matrix: {backbone.options.width: [1, 2]}":                    true,
		classifier + "matrix: {training.optimizer: [{name: sgd}, {name: adamw}]}":  true,
		classifier + "matrix: {cases: {a: , b: {losses.hed.weight: 2, seed: 1}}}":  true,
		classifier + "executor: slurm\nslurm: {gpus: 1}":                           true,
		classifier + "executor: pbs":                                               false,
		classifier + "trainer: {}":                                                 false,
		classifier + "training: {epochs: 1.5}":                                     false,
		classifier + "training: {epochs: 0}":                                       false,
		classifier + "training: {epochs: }":                                        false,
		classifier + "training: {flip: maybe}":                                     false,
		classifier + "training: {optimizer: {name: lion}}":                         false,
		classifier + "losses: {hed: 0.5}":                                          false,
		classifier + "losses: {HED: {}}":                                           false,
		classifier + "losses: {hed: {weight: -1}}":                                 false,
		classifier + "seed: -1":                                                    false,
		classifier + "device: tpu":                                                 false,
		classifier + "version: 2":                                                  false,
		classifier + "kind: regression":                                            false,
		classifier + "subjects: [S1]":                                              false,
		classifier + "matrix: {seed: 1}":                                           false,
		classifier + "matrix: {seed: []}":                                          false,
		classifier + "matrix: {training.epoch: [1]}":                               false,
		classifier + "matrix: {training: {batch: [8, many]}}":                      false,
		classifier + "matrix: {cases: {a: {losses.hed.wait: 2}}}":                  false,
		study + "areas: [V1, {name: V2, select: ROI_V2}]":                          true,
		study + "tuning: {grid: {alpha: [1, 10]}}":                                 true,
		study + "evaluation: {trials: [single, best]}":                             false,
		study + "layers: [{name: a, picture: [0, 3]}]":                             false,
		study + "matrix: {seed: [1, 2]}":                                           false,
		study + "rescale: {method: zero}":                                          false,
		pipeline + "rescale: {method: zero}":                                       true,
		pipeline + "tests: {level: 1}":                                             false,
		"extends: study.yaml\nsubjects: S2":                                        true,
		"extends: study.yaml\nsubject: S2":                                         false,
	} {
		_ = os.WriteFile(path, []byte(text), 0o666)
		_, refusal := config.Load(path, config.Overrides{})
		if fault := v.check(t, []byte(text)); (fault == nil) != isGood || (refusal == nil) != isGood {
			t.Errorf("%s\nis good: %v, but the program says %v, and the schema %v", text, isGood, refusal, fault)
		}
	}
}

func TestSchemaKnowsBuiltInOptionsAndScans(t *testing.T) {
	v := newValidator(t, rig.Must(scaffold.Schema(builtin.All()))(t))
	for text, isGood := range map[string]bool{
		"backbone: {name: icpnet, options: {width: 8}}":                                   true,
		"backbone: {name: icpnet, options: {widht: 8}}":                                   false,
		"losses: {hed: {options: {beta: 1}}}":                                             false,
		"{kind: decoding, decoder: {name: ridge, options: {lambda: 1}}}":                  false,
		"{kind: reconstruction, generators: {a: {name: gan, options: {depth: 1}}}}":       false,
		"{kind: scans, bids: d, subject: 1, task: a, mask: m.nii, exclude: {hit_rate: }}": true,
		"{kind: scans, runs: [{bold: b, events: e}], rois: {V1: {file: a, values: [1]}}}": true,
		"{kind: scans, runs: [{bold: b, event: e}]}":                                      false,
		"{kind: scans, shift: soon}":                                                      false,
	} {
		if fault := v.check(t, []byte(text)); (fault == nil) != isGood {
			t.Errorf("%s is good: %v, but the schema says %v", text, isGood, fault)
		}
	}
}
