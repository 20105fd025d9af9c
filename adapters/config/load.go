// Package config reads experiments from YAML, with overrides from the environment and from flags.
package config

import (
	"bytes"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"go.yaml.in/yaml/v3"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// The schemas of the kinds of config.
var (
	classification = reflect.TypeFor[experiment.Config]()
	studies        = map[string]reflect.Type{study.Kind: reflect.TypeFor[study.Config](), pipeline.Kind: reflect.TypeFor[pipeline.Config]()}
)

// Overrides change a config without touching its file.
type Overrides struct {
	// Environment is as os.Environ gives it. Sets, each "key=value", override it.
	Environment, Sets []string
	// Cases picks some of a matrix's cases.
	Cases []string
	// Plugins join those that the config names.
	Plugins []ports.PluginSource
}

// Plan is the runs that a config asks for.
type Plan struct {
	Name string
	// Matrix is set if the config has one, even if only one of its runs is left.
	Matrix bool
	Jobs   []experiment.Job
	// Study or Pipeline takes the place of the jobs in a config of its kind.
	Study    *study.Config
	Pipeline *pipeline.Config
	// Executor is the same for all runs. Resources are a study's, or those of a matrix's comparison.
	Executor  string
	Resources ports.Resources
}

// Load reads a config, and expands its matrix. Every error is bad input.
func Load(path string, overrides Overrides) (Plan, error) {
	var source source
	if err := source.read(path, 0); err != nil {
		return Plan{}, ports.BadInput("%s: %w", path, err)
	}
	source.name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	makePlan := source.expand
	if studies[source.kind] != nil {
		makePlan = source.study
	}
	plan, err := makePlan(overrides)
	if err != nil {
		return Plan{}, ports.BadInput("%s: %w", path, err)
	}
	return plan, nil
}

// build makes one run's config. From weakest to strongest it has the files, the case, the axes, the
// environment, the overrides of every run and those of this case.
func (s *source) build(at cell, overrides Overrides) (config experiment.Config, err error) {
	layers, err := s.merge(classification, at.given)
	if err != nil {
		return config, err
	}
	// Set before the overrides, so that a loss which they name joins this one and does not replace it.
	if len(layers.GetStringMap("losses")) == 0 {
		layers.SetDefault("losses."+experiment.CrossEntropy+".weight", 1.0)
	}
	for _, value := range at.values {
		if err := value.override(layers); err != nil {
			return config, err
		}
	}
	if err := mergeOverrides(layers, overrides.Environment, slices.Concat(overrides.Sets, at.sets)); err != nil {
		return config, err
	}
	config = experiment.Defaults()
	if err := layers.Unmarshal(&config, decodeAsYAML); err != nil {
		return config, err
	}
	config.AsPaths = layers.asPaths
	if config.Plugins, err = joinPlugins(config.Plugins, overrides.Plugins, &config.Observer); err != nil {
		return config, err
	}
	return config, validate(config, config.Header, experiment.Classification)
}

// merge lays the files over each other, and more over them.
func (s *source) merge(schema reflect.Type, more []assignment) (layers, error) {
	layers, tree := newLayers(schema), map[string]any{}
	layers.SetDefault("name", s.name)
	for _, given := range slices.Concat(s.documents, more) {
		// It is checked before viper has it, since viper drops empty values and folds letter case, and
		// so would hide mistakes.
		checked, err := given.check(layers)
		if err != nil {
			return layers, err
		}
		overlay(tree, checked)
	}
	return layers, layers.MergeConfigMap(tree)
}

func decodeAsYAML(decoder *mapstructure.DecoderConfig) {
	// A list replaces its default, and is not written over it.
	decoder.TagName, decoder.ZeroFields = "yaml", true
	decoder.SquashTagOption = "inline"
}

// overlay adds a section to another. One plugin's options are not handed on to a different one.
func overlay(under, over map[string]any) {
	if name, ok := over["name"]; ok && under["name"] != nil && under["name"] != name {
		delete(under, "options")
	}
	for key, value := range over {
		section, isSection := value.(map[string]any)
		if earlier, ok := under[key].(map[string]any); ok && isSection {
			overlay(earlier, section)
		} else {
			under[key] = value
		}
	}
}

// Marshal writes a config that Load reads back as it is, from any folder.
func Marshal(config any) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(config), encoder.Close())
	return text.Bytes(), err
}
