package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
)

var errStudyMatrix = errors.New("a study of brain data has no matrix and no cases: it runs all its subjects, areas and layers")

func (s *source) study(overrides Overrides) (Plan, error) {
	if len(overrides.Cases) > 0 || slices.ContainsFunc(overrides.Sets, func(set string) bool { return strings.HasPrefix(set, matrixKey) }) {
		return Plan{}, errStudyMatrix
	}
	layers, err := s.merge(studies[s.kind], nil)
	if err != nil {
		return Plan{}, err
	}
	if err := mergeOverrides(layers, overrides.Environment, overrides.Sets); err != nil {
		return Plan{}, err
	}
	if s.kind == pipeline.Kind {
		config := pipeline.Defaults()
		return layers.fillStudy(Plan{Pipeline: &config}, &config, &config.Config, s.kind, overrides, &config.Simulation.Network.Observer)
	}
	config := study.Defaults()
	return layers.fillStudy(Plan{Study: &config}, &config, &config, s.kind, overrides)
}

// fillStudy takes a plan's config with its defaults, and the decoding study that it is or holds.
func (l layers) fillStudy(plan Plan, config interface{ Check() error }, decoding *study.Config, kind string, overrides Overrides, observers ...*experiment.ObserverConfig) (_ Plan, err error) {
	if err := l.Unmarshal(config, decodeAsYAML); err != nil {
		return plan, err
	}
	decoding.AsPaths = l.asPaths
	if decoding.Plugins, err = joinPlugins(decoding.Plugins, overrides.Plugins, append(observers, &decoding.Network.Observer)...); err != nil {
		return plan, err
	}
	if err := validate(config, decoding.Header, kind); err != nil {
		return plan, err
	}
	plan.Name = decoding.Name
	plan.Resources, err = plan.takeExecution(&decoding.Execution, decoding.Device)
	return plan, err
}
