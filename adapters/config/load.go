// Package config reads experiments from YAML, with overrides from the environment and from flags.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// MaxBytes is the size of the largest config that is read.
const MaxBytes = 1 << 20

var schema = reflect.TypeFor[experiment.Config]()

// Load reads a config. The environment, given as by os.Environ, overrides the file, and sets, each
// "key=value", override both. Every error is bad input.
func Load(path string, environment, sets []string) (experiment.Config, error) {
	layers := viper.New()
	layers.SetDefault("name", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err := mergeFile(layers, path); err != nil {
		return experiment.Config{}, ports.BadInput("%s: %w", path, err)
	}
	// Set before the overrides, so that a loss which they name joins this one and does not replace it.
	if len(layers.GetStringMap("losses")) == 0 {
		layers.SetDefault("losses."+experiment.CrossEntropy+".weight", 1.0)
	}
	if err := mergeOverrides(layers, environment, sets); err != nil {
		return experiment.Config{}, ports.BadInput("%w", err)
	}
	config := experiment.Defaults()
	err := layers.Unmarshal(&config, func(decoder *mapstructure.DecoderConfig) { decoder.TagName = "yaml" })
	if err == nil {
		err = validate(config)
	}
	if err != nil {
		return experiment.Config{}, ports.BadInput("%s: %w", path, err)
	}
	return config, nil
}

// mergeFile checks the document before viper has it, since viper drops empty values and folds
// letter case, and so would hide mistakes.
func mergeFile(layers *viper.Viper, path string) error {
	document, err := read(path)
	if err != nil {
		return err
	}
	// Another version or kind has other keys, so these two are the errors to give first.
	top, _ := document.(map[string]any)
	if err := checkFormat(top["version"], top["kind"]); err != nil {
		return err
	}
	checked, err := conformer{layers: layers, folder: filepath.Dir(path)}.conform(slot{kind: schema}, document)
	if err != nil {
		return err
	}
	return layers.MergeConfigMap(checked.(map[string]any))
}

func checkFormat(version, kind any) error {
	if number, ok := version.(int); ok && number != experiment.ConfigVersion {
		return fmt.Errorf("version is %d, but this program reads configs of version %d", number, experiment.ConfigVersion)
	}
	if name, ok := kind.(string); ok && name != experiment.Classification {
		return suggest.Unknown("kind", name, []string{experiment.Classification})
	}
	return nil
}

func read(path string) (document any, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("a config has at most %d bytes", MaxBytes)
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		switch next, err := nextValue(decoder); {
		case errors.Is(err, io.EOF):
			return document, nil
		case err != nil:
			return nil, err
		case next != nil && document != nil:
			return nil, errors.New("holds more than one YAML document: remove the --- between them")
		case next != nil:
			document = next
		}
	}
}

// Marshal writes a config that Load reads back as it is, from any folder.
func Marshal(config experiment.Config) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(config), encoder.Close())
	return text.Bytes(), err
}
