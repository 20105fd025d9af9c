package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/percept-vision/percept/adapters/slurm"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// takeExecution moves a config's keys that say only where it runs into the plan, and gives its
// resources. So they are in no result, and changing them makes no other run.
func (p *Plan) takeExecution(execution *experiment.Execution, device string) (ports.Resources, error) {
	executor := cmp.Or(execution.Executor, experiment.Local)
	if p.Executor = cmp.Or(p.Executor, executor); p.Executor != executor {
		return ports.Resources{}, errors.New("all the runs of a matrix must have the same executor")
	}
	resources, err := resourcesOf(*execution, device)
	*execution = experiment.Execution{}
	return resources, err
}

func resourcesOf(execution experiment.Execution, device string) (ports.Resources, error) {
	resources := execution.Slurm
	asksForGPU := func(option string) bool { return strings.Contains(option, "gpu") && strings.HasPrefix(option, "--g") }
	if device == ports.DeviceCUDA && !slices.ContainsFunc(resources.Options, asksForGPU) {
		resources.GPUs = max(resources.GPUs, 1)
	}
	return resources, slurm.Check(resources)
}

// nameSiblings turns each case that a run takes weights from into that case's run with the same
// values on the axes.
func nameSiblings(job *experiment.Job, at cell, all matrix) (err error) {
	job.Config = job.Config.WithWeights(func(weights string) string {
		name, isCase := strings.CutPrefix(weights, experiment.CasePrefix)
		if !isCase {
			return weights
		}
		if _, unknown := all.findCase(name); unknown != nil {
			err = fmt.Errorf("%s: %w", weights, unknown)
		}
		return weights + strings.TrimPrefix(job.Name, at.name)
	})
	if err != nil || !strings.HasPrefix(job.Config.Weights, experiment.CasePrefix) {
		return err
	}
	// The weights state their model, which the other case may have changed from the one that both extend.
	own := newLayers(classification)
	for _, given := range at.given {
		err = cmp.Or(err, given.override(own))
	}
	err = cmp.Or(err, mergeOverrides(own, nil, at.sets))
	if !own.IsSet("backbone") {
		job.Config.Backbone = experiment.Plugin{}
	}
	if !own.IsSet("data.mean") && !own.IsSet("data.deviation") {
		job.Config.Data.Mean, job.Config.Data.Deviation = nil, nil
	}
	return err
}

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
