package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/pluginhost"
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
		return Plan{Pipeline: &config}, layers.fillStudy(&config, &config.Config, s.kind, overrides)
	}
	config := study.Defaults()
	return Plan{Study: &config}, layers.fillStudy(&config, &config, s.kind, overrides)
}

// fillStudy takes a config with its defaults, and the decoding study that it is or holds.
func (l layers) fillStudy(config interface{ Check() error }, decoding *study.Config, kind string, overrides Overrides) (err error) {
	if err := l.Unmarshal(config, decodeAsYAML); err != nil {
		return err
	}
	decoding.AsPaths = l.asPaths
	if decoding.Plugins, err = pluginhost.JoinSources(decoding.Plugins, overrides.Plugins); err != nil {
		return err
	}
	return validate(config, decoding.Version, decoding.Kind, kind)
}
