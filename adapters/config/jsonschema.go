package config

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// rule is a part of a JSON Schema.
type rule = map[string]any

// JSONSchema describes every kind of config to editors, with the options of these plugins. It holds
// what the types and their tags say of each key, and not the rules between keys. Others has the
// defaults of more kinds of file, which the YAML library reads as they are.
func JSONSchema(plugins []ports.Manifest, others map[string]any) ([]byte, error) {
	kinds := rule{}
	var extended []any
	for kind, defaults := range map[string]any{experiment.Classification: experiment.Defaults(), study.Kind: study.Defaults(), pipeline.Kind: pipeline.Defaults()} {
		whole := describer{plugins: plugins}.whole(kind, defaults)
		keys := whole["properties"].(rule)
		if kind == experiment.Classification {
			keys[matrixKey] = matrixRule(place{whole, definition(kind)})
		}
		keys[extendsKey] = rule{"type": "string", "minLength": 1, "description": "Another config to start from, relative to this one"}
		kinds[kind] = whole
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		extended = append(extended, reference(definition(kind)))
	}
	for kind, defaults := range others {
		kinds[kind] = describer{asYAML: true}.whole(kind, defaults)
	}
	names := slices.Sorted(maps.Keys(kinds))
	// A config that states no kind has that of the one which it extends.
	choices := []any{rule{"if": rule{"required": []string{"kind"}}, "else": rule{
		"if": rule{"required": []string{extendsKey}}, "then": rule{"anyOf": extended}, "else": reference(definition(experiment.Classification)),
	}}}
	for _, kind := range names {
		choices = append(choices, when("kind", kind, reference(definition(kind))))
	}
	for _, plugin := range plugins {
		kinds[optionsName(plugin)] = optionsRule(plugin)
	}
	text, err := json.MarshalIndent(rule{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Percept config", "type": "object",
		"properties": rule{"kind": rule{"enum": names}}, "allOf": choices, "definitions": kinds,
	}, "", " ")
	return append(text, '\n'), err
}

func definition(name string) string { return "#/definitions/" + name }

func reference(pointer string) rule { return rule{"$ref": pointer} }

func when(key, value string, then rule) rule {
	return rule{"if": rule{"type": "object", "required": []string{key}, "properties": rule{key: rule{"const": value}}}, "then": then}
}

// describer turns types into rules.
type describer struct {
	plugins []ports.Manifest
	// asYAML is for files that the YAML library reads, with its conversions in place of the conformer's.
	asYAML bool
}

func (d describer) whole(kind string, defaults any) rule {
	value := reflect.ValueOf(defaults)
	whole := d.describe(slot{kind: value.Type()}, value, nil)
	keys := whole["properties"].(rule)
	keys["kind"], keys["version"] = rule{"const": kind}, rule{"const": value.FieldByName("Version").Interface()}
	return whole
}

// describe takes the slot's default, and the parts of its tag "validate".
func (d describer) describe(at slot, usual reflect.Value, limits []string) rule {
	if at.kind.Kind() == reflect.Pointer {
		at.kind = at.kind.Elem()
		return d.describe(at, reflect.Zero(at.kind), limits)
	}
	var ofItems []string
	if dive := slices.Index(limits, "dive"); dive >= 0 {
		limits, ofItems = limits[:dive], limits[dive+1:]
	}
	switch {
	case isSection(at.kind):
		return d.section(at, usual, ofItems)
	case at.kind.Kind() == reflect.Slice:
		return d.list(at, ofItems)
	}
	r := scalarRule(at.kind.Kind(), limits)
	if d.asYAML {
		r = also(r, "null")
		if at.kind.Kind() == reflect.String {
			r = also(r, "number")
		}
	}
	if !usual.IsZero() || at.kind.Kind() == reflect.Bool {
		r["default"] = usual.Interface()
	}
	return r
}

func (d describer) section(at slot, usual reflect.Value, ofItems []string) rule {
	r, keys := rule{"type": []string{"object", "null"}, "additionalProperties": false}, rule{}
	if at.kind.Kind() == reflect.Map {
		item := slot{key: at.key + ".name", kind: at.kind.Elem()}
		r["additionalProperties"] = d.describe(item, reflect.Zero(item.kind), ofItems)
		if !d.asYAML {
			r["propertyNames"] = rule{"pattern": "^[^A-Z.]+$"}
		}
	} else {
		for _, field := range reflect.VisibleFields(at.kind) {
			if inner, err := at.child(keyOf(field)); err == nil && field.IsExported() && !field.Anonymous {
				own := d.describe(inner, usual.FieldByIndex(field.Index), strings.Split(field.Tag.Get("validate"), ","))
				if help := field.Tag.Get("help"); help != "" {
					own["description"] = help
				}
				keys[keyOf(field)] = own
			}
		}
		r["properties"] = keys
	}
	d.offerPlugins(at, r)
	if d.takesText(at) {
		return also(r, "string")
	}
	return r
}

func (d describer) list(at slot, ofItems []string) rule {
	inner := slot{key: at.key, kind: at.kind.Elem()}
	item, takesText := d.describe(inner, reflect.Zero(inner.kind), ofItems), d.takesText(at)
	if takesText && isSection(inner.kind) {
		item = also(item, "string")
	}
	list := rule{"type": []string{"array"}, "items": item}
	if d.asYAML {
		if list = also(list, "null"); !takesText {
			return list
		}
	}
	return rule{"if": rule{"type": "array"}, "then": list, "else": item}
}

// takesText asks the reader itself whether a word can stand for a section or a list, so that the
// schema knows every such shorthand.
func (d describer) takesText(at slot) bool {
	if d.asYAML {
		return reflect.PointerTo(at.kind).Implements(reflect.TypeFor[interface{ UnmarshalYAML(func(any) error) error }]())
	}
	_, err := conformer{layers: newLayers(at.kind)}.conform(at, "word")
	return err == nil
}

func also(r rule, jsonType string) rule {
	if types := r["type"].([]string); !slices.Contains(types, jsonType) {
		r["type"] = append(types, jsonType)
	}
	return r
}

var limitKeywords = map[string]string{"gt": "exclusiveMinimum", "gte": "minimum", "lt": "exclusiveMaximum", "lte": "maximum"}

func scalarRule(kind reflect.Kind, limits []string) rule {
	r := rule{"type": []string{"number", "string", "boolean"}}
	switch kind {
	case reflect.Bool:
		var words []string
		for _, word := range slices.Sorted(maps.Keys(truths)) {
			words = append(words, word, strings.ToUpper(word[:1])+word[1:], strings.ToUpper(word))
		}
		r = rule{"type": []string{"boolean", "string"}, "pattern": "^(" + strings.Join(words, "|") + ")$", "patternErrorMessage": "Write true or false."}
	case reflect.String:
		r = rule{"type": []string{"string"}}
	case reflect.Float64:
		r = rule{"type": []string{"number"}}
	case reflect.Int:
		r = rule{"type": []string{"integer"}, "maximum": math.MaxInt32}
	case reflect.Uint64:
		r = rule{"type": []string{"integer"}, "minimum": 0}
	}
	for _, limit := range limits {
		name, bound, _ := strings.Cut(limit, "=")
		if name == "oneof" {
			r["enum"] = strings.Fields(bound)
		} else if keyword := limitKeywords[name]; keyword != "" {
			r[keyword] = json.Number(bound)
		}
	}
	return r
}
