package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/percept-vision/percept/ports"
)

const environmentPrefix = "PERCEPT_"

var errNoValue = errors.New("write it as key=value")

func mergeOverrides(layers layers, environment, sets []string) error {
	for _, variable := range slices.Sorted(slices.Values(environment)) {
		name, text, _ := strings.Cut(variable, "=")
		if key := environmentKey(layers, name); key != "" && text != "" {
			if err := override(layers, key, text); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	for _, set := range sets {
		err := errNoValue
		if key, text, ok := strings.Cut(set, "="); ok {
			err = override(layers, key, text)
		}
		if err != nil {
			return fmt.Errorf("--set %s: %w", set, err)
		}
	}
	return nil
}

// override reads text as YAML, except where text is wanted. Plugins parse their own options.
func override(layers layers, key, text string) error {
	at, err := conformer{layers: layers}.find(key)
	if err != nil {
		return err
	}
	given := assignment{key: at.key, value: text}
	if kind := at.kind.Kind(); kind != reflect.String && kind != reflect.Interface {
		if given.value, err = parse(text); err != nil {
			return err
		}
	}
	return given.override(layers)
}

// setLeaves adds a section to what is there, where viper's Set would replace earlier overrides.
func setLeaves(layers layers, key string, value any) {
	section, ok := value.(map[string]any)
	if !ok {
		layers.Set(key, value)
	}
	for name, inner := range section {
		setLeaves(layers, key+"."+name, inner)
	}
}

// environmentKey turns PERCEPT_TRAINING_OPTIMIZER_WEIGHT_DECAY into its key. It is empty for a
// variable that names no top-level key, since other parts of the program have variables too.
func environmentKey(layers layers, variable string) string {
	rest, ok := strings.CutPrefix(variable, environmentPrefix)
	// Installers often use PERCEPT_VERSION for the program's own version.
	if !ok || rest == "VERSION" {
		return ""
	}
	at, words := slot{kind: layers.schema}, strings.Split(strings.ToLower(rest), "_")
	for len(words) > 1 && isSection(at.kind) {
		count := 1
		if at.kind.Kind() == reflect.Map {
			count = slices.IndexFunc(words, func(word string) bool { return word == "weight" || word == "options" })
		}
		inner, err := at.child(lossName(layers, words[:max(count, 0)]))
		if err != nil || !isSection(inner.kind) {
			break
		}
		at, words = inner, words[count:]
	}
	name := strings.Join(words, "_")
	if at.key != "" {
		return at.key + "." + name
	}
	if _, err := at.child(name); err != nil {
		return ""
	}
	return name
}

// lossName has hyphens, which a variable cannot, unless the file has a loss with underscores.
func lossName(layers layers, words []string) string {
	if name := strings.Join(words, "_"); layers.IsSet("losses." + name + ".weight") {
		return name
	}
	return strings.Join(words, "-")
}

// Options reads "name=value" overrides of a backbone's options. A name may also be its whole key.
func Options(sets []string) (ports.Options, error) {
	options := ports.Options{}
	for _, set := range sets {
		name, text, ok := strings.Cut(set, "=")
		if !ok {
			return nil, ports.BadInput("--set %s: %w", set, errNoValue)
		}
		options[strings.TrimPrefix(name, "backbone.options.")] = text
	}
	return options, nil
}

// SplitBackbone parts the overrides of a backbone's options from those of another plugin's.
func SplitBackbone(sets []string) (backbone, others []string) {
	for _, set := range sets {
		if strings.HasPrefix(set, "backbone.options.") {
			backbone = append(backbone, set)
		} else {
			others = append(others, set)
		}
	}
	return backbone, others
}
