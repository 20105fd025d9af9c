package config

import (
	"errors"

	"github.com/percept-vision/percept/core/study"
)

var errStudyMatrix = errors.New("a decoding study has no matrix and no cases: it runs all its subjects, areas and layers")

func (s *source) study(overrides Overrides) (Plan, error) {
	if len(overrides.Cases) > 0 {
		return Plan{}, errStudyMatrix
	}
	layers, err := s.merge(decoding, nil)
	if err != nil {
		return Plan{}, err
	}
	if err := mergeOverrides(layers, overrides.Environment, overrides.Sets); err != nil {
		return Plan{}, err
	}
	config := study.Defaults()
	if err := layers.Unmarshal(&config, decodeAsYAML); err != nil {
		return Plan{}, err
	}
	config.AsPaths = layers.asPaths
	return Plan{Name: config.Name, Study: &config}, validate(config, config.Version, config.Kind, study.Kind)
}
