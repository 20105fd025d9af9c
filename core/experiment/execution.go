package experiment

import (
	"slices"

	"github.com/percept-vision/percept/ports"
)

// The executors.
const (
	Local = "local"
	Slurm = "slurm"
)

// Execution has the keys that say where a config runs. A loaded config has none: they are its plan's.
type Execution struct {
	Executor string          `yaml:"executor,omitempty" validate:"omitempty,oneof=local slurm" help:"local runs here, and slurm submits jobs to a cluster"`
	Slurm    ports.Resources `yaml:"slurm,omitempty" help:"what each job asks of the cluster"`
}

// CasePrefix begins the weights that another case of the same matrix trains.
const CasePrefix = "case:"

// WithWeights replaces the weights that the config scores, and those beside them.
func (c Config) WithWeights(replace func(string) string) Config {
	c.Weights, c.Report.Beside = replace(c.Weights), slices.Clone(c.Report.Beside)
	for i, weights := range c.Report.Beside {
		c.Report.Beside[i] = replace(weights)
	}
	return c
}
