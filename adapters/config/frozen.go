package config

import (
	"cmp"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

import yaml "go.yaml.in/yaml/v3"

// Freeze keeps a loaded config for Thaw.
func Freeze[Config experiment.Config | study.Config | pipeline.Config](source string, config Config, asPaths map[string]string) (ports.FrozenConfig, error) {
	text, err := Marshal(config)
	return ports.FrozenConfig{Source: source, Text: string(text), AsPaths: asPaths}, err
}

// Thaw gives the plan of one job. It reads no file and no variable.
func Thaw(job ports.Job) (plan Plan, err error) {
	frozen := job.Config
	var head struct{ Kind string }
	read := func(config any) { err = cmp.Or(err, yaml.Unmarshal([]byte(frozen.Text), config)) }
	switch read(&head); head.Kind {
	case study.Kind:
		plan.Study = &study.Config{AsPaths: frozen.AsPaths}
		read(plan.Study)
	case pipeline.Kind:
		plan.Pipeline = &pipeline.Config{Config: study.Config{AsPaths: frozen.AsPaths}}
		read(plan.Pipeline)
	default:
		plan.Jobs = []experiment.Job{{Name: job.Folder, Config: experiment.Config{AsPaths: frozen.AsPaths}}}
		read(&plan.Jobs[0].Config)
	}
	return plan, err
}
