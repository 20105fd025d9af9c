package config

import (
	"reflect"
	"strings"

	"github.com/percept-vision/percept/ports"
)

func optionsName(plugin ports.Manifest) string { return string(plugin.Kind) + "." + plugin.Name }

// optionsRule leaves the values to the plugin, which also reads them from text.
func optionsRule(plugin ports.Manifest) rule {
	options := rule{}
	for _, option := range plugin.Options {
		options[option.Name] = rule{"description": option.Help, "default": option.Default}
	}
	return rule{"description": plugin.Summary, "properties": rule{"options": rule{"properties": options, "additionalProperties": false}}}
}

// offerPlugins adds the known names and their options to a section that chooses plugins. Any other
// name passes, since it may be installed.
func (d describer) offerPlugins(at slot, section rule) {
	key, kind := at.key[strings.LastIndex(at.key, ".")+1:], ports.Kind("")
	isByName := at.kind.Kind() == reflect.Map && at.kind.Elem() == lossType
	switch {
	case isByName:
		kind = ports.KindLoss
	case at.kind == generatorType:
		kind = ports.KindGenerator
	case at.isNamed() && at.kind.Kind() == reflect.Struct:
		kind = ports.Kind(key)
	}
	var names []string
	var choices []any
	byName := rule{}
	for _, plugin := range d.plugins {
		if plugin.Kind == kind {
			options := reference(definition(optionsName(plugin)))
			names, choices = append(names, plugin.Name), append(choices, when("name", plugin.Name, options))
			byName[plugin.Name] = options
		}
	}
	switch {
	case len(names) == 0:
	case isByName:
		section["allOf"] = []any{rule{"properties": byName}}
	default:
		section["properties"].(rule)["name"].(rule)["examples"], section["allOf"] = names, choices
	}
}
