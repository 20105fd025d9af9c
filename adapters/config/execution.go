package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/slurm"
	"github.com/percept-vision/percept/core/experiment"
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
