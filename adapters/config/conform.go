package config

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cast"
	"github.com/spf13/viper"

	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// layers gathers one config's values.
type layers struct {
	*viper.Viper
	// schema is the type of the config.
	schema reflect.Type
	// asPaths becomes experiment.Config.AsPaths.
	asPaths map[string]string
}

func newLayers(schema reflect.Type) layers { return layers{viper.New(), schema, map[string]string{}} }

// conformer checks parsed YAML against the schema, and gives each value its declared type.
type conformer struct {
	layers layers
	// folder is where relative paths start.
	folder string
}

// assignment gives a value to a dotted key, or to the whole config if the key is empty.
type assignment struct {
	key   string
	value any
	// folder is where relative paths start.
	folder string
}

// check returns the value, with its declared type, in the sections that lead to it.
func (a assignment) check(layers layers) (map[string]any, error) {
	c, at := conformer{layers: layers, folder: a.folder}, slot{kind: layers.schema}
	var err error
	if a.key != "" {
		if at, err = c.find(a.key); err != nil {
			return nil, err
		}
	}
	value, err := c.conform(at, a.value)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Backward(strings.FieldsFunc(at.key, func(r rune) bool { return r == '.' })) {
		value = map[string]any{name: value}
	}
	return value.(map[string]any), nil
}

// override puts the value above all that the files say.
func (a assignment) override(layers layers) error {
	tree, err := a.check(layers)
	for name, value := range tree {
		setLeaves(layers, name, value)
	}
	return err
}

func (c conformer) find(key string) (at slot, err error) {
	at = slot{kind: c.layers.schema}
	for name := range strings.SplitSeq(strings.TrimSpace(key), ".") {
		if at, err = at.child(name); err != nil {
			return at, err
		}
		c.declare(at)
	}
	return at, nil
}

func (c conformer) conform(at slot, value any) (any, error) {
	switch {
	case isSection(at.kind):
		return c.section(at, value)
	case value == nil:
		return nil, fmt.Errorf("%s has no value", at)
	case at.kind.Kind() == reflect.Slice:
		return c.list(at, value)
	}
	converted, want := scalar(at.kind.Kind(), value)
	if converted == nil {
		return nil, mismatch(at, want, value)
	}
	if text, ok := converted.(string); ok && at.kind.Kind() == reflect.Interface {
		delete(c.layers.asPaths, at.key)
		if path, err := c.absolute(text); err == nil && text != "" {
			c.layers.asPaths[at.key] = path
		}
	}
	if at.isPath && isFileName(at.key, converted.(string)) {
		return c.absolute(converted.(string))
	}
	return converted, nil
}

// isFileName is false for what only stands in a path's place.
func isFileName(key, text string) bool {
	if slices.Contains([]string{weightsKey, besideKey, networkKey, subjectKey}, key) && weightsfile.IsName(text) {
		return false
	}
	if (key == weightsKey || key == besideKey) && strings.HasPrefix(text, experiment.CasePrefix) {
		return false
	}
	if (key == networkKey || key == subjectKey) && text == study.RandomWeights {
		return false
	}
	return text != "" && !strings.HasPrefix(text, study.DataPlaceholder)
}

func mismatch(at slot, want string, value any) error {
	if text, ok := value.(string); ok {
		return fmt.Errorf("%s must be %s, not the text %.60q", at, want, text)
	}
	return fmt.Errorf("%s must be %s, not %.60s", at, want, fmt.Sprint(value))
}

func (c conformer) section(at slot, value any) (any, error) {
	if value != nil && reflect.TypeOf(value).Kind() != reflect.Map {
		if at.kind == lossType {
			return nil, mismatch(at, "a section such as {weight: 1}", value)
		}
		return nil, mismatch(at, "a section of keys and values", value)
	}
	c.declare(at)
	given, section := cast.ToStringMap(value), map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		inner, err := at.child(name)
		if err != nil {
			return nil, err
		}
		if section[name], err = c.conform(inner, given[name]); err != nil {
			return nil, err
		}
	}
	return section, nil
}

var lossType, generatorType = reflect.TypeFor[experiment.LossConfig](), reflect.TypeFor[pipeline.Generator]()

// declare gives a loss its default weight and a generator its default plugin, so that naming one is enough.
func (c conformer) declare(at slot) {
	switch at.kind {
	case lossType:
		c.layers.SetDefault(at.key+".weight", 1.0)
	case generatorType:
		c.layers.SetDefault(at.key+".name", strings.TrimPrefix(at.key, "generators."))
	}
}

// list takes a lone value as a list of one, and lone text as a section with that name, or a plugin's path.
func (c conformer) list(at slot, value any) (_ any, err error) {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	list := make([]any, len(items))
	for i, item := range items {
		inner := slot{key: at.key, kind: at.kind.Elem(), isPath: at.isPath}
		if text, isText := item.(string); isText && inner.kind == reflect.TypeFor[ports.PluginSource]() {
			item = map[string]any{"path": text}
		} else if isText && inner.isNamed() {
			item = map[string]any{"name": text}
		}
		if list[i], err = c.conform(inner, item); err != nil {
			if isSection(inner.kind) && len(items) > 1 {
				err = fmt.Errorf("item %d of %w", i+1, err)
			}
			return nil, err
		}
	}
	return list, nil
}

var truths = map[string]any{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// scalar returns the value as the given kind, or else nil and what it should have been.
func scalar(kind reflect.Kind, value any) (converted any, want string) {
	_, isText := value.(string)
	number, isNumber := asNumber(value)
	when := func(holds bool, result any) any {
		if holds {
			return result
		}
		return nil
	}
	whole := isNumber && number == math.Trunc(number)
	switch kind {
	case reflect.Bool:
		return truths[strings.ToLower(fmt.Sprint(value))], "true or false"
	case reflect.String:
		return when(isText, value), "text (put it in quotes)"
	case reflect.Float64:
		return when(isNumber, number), "a number"
	case reflect.Int:
		return when(whole && math.Abs(number) <= math.MaxInt32, int(number)), "a whole number below 2^31"
	case reflect.Uint64:
		_, inexact := value.(float64)
		return when(whole && number >= 0 && (!inexact || number < 1<<53), value), "a whole number from 0 to 2^64 - 1"
	default:
		_, isBool := value.(bool)
		return when(isText || isNumber || isBool, value), "a number, text, true or false"
	}
}

func asNumber(value any) (number float64, ok bool) {
	switch value.(type) {
	case int, int64, uint64, float64:
		number = cast.ToFloat64(value)
		return number, math.Abs(number) <= math.MaxFloat64
	}
	return 0, false
}

func (c conformer) absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.folder, path)
	}
	return filepath.Abs(path)
}
