package config

import "strings"

// place is a rule, with the pointer by which other parts of the schema refer to it.
type place struct {
	rule
	pointer string
}

func (p place) isSection() bool { return p.rule["additionalProperties"] != nil }

func matrixRule(whole place) rule {
	matrix := dotted(whole, axisRule)
	matrix["description"] = "Runs each case with each combination of the lists' values"
	matrix["properties"].(rule)[casesKey] = rule{
		"type": []string{"object", "null"}, "description": "Named groups of settings",
		"additionalProperties": dotted(whole, func(at place) rule { return reference(at.pointer) }),
	}
	return matrix
}

// axisRule takes a list of values or, in a section's place, more axes.
func axisRule(at place) rule {
	axis := rule{"type": []string{"array"}}
	if at.isSection() {
		axis = dotted(at, axisRule)
		axis["type"] = []string{"array", "object"}
	}
	axis["items"], axis["minItems"] = reference(at.pointer), 1
	return axis
}

// anyName stands in a dotted key for a part that the user chooses.
const anyName = "*"

// dotted describes a section whose keys may lead any way down, as training.optimizer.rate does.
func dotted(section place, value func(place) rule) rule {
	keys, patterns := rule{}, rule{}
	for key, inner := range section.below() {
		if strings.Contains(key, anyName) {
			patterns["^"+strings.NewReplacer(".", `\.`, anyName, "[^A-Z.]+").Replace(key)+"$"] = value(inner)
		} else {
			keys[key] = value(inner)
		}
	}
	return rule{"type": []string{"object", "null"}, "properties": keys, "patternProperties": patterns, "additionalProperties": false}
}

// below has all that lies in a section, at any depth, by dotted key.
func (p place) below() map[string]place {
	found := map[string]place{}
	add := func(name string, inner place) {
		found[name] = inner
		for key, deeper := range inner.below() {
			found[name+"."+key] = deeper
		}
	}
	named, _ := p.rule["properties"].(rule)
	for name, inner := range named {
		add(name, place{inner.(rule), p.pointer + "/properties/" + name})
	}
	if inner, isMap := p.rule["additionalProperties"].(rule); isMap {
		add(anyName, place{inner, p.pointer + "/additionalProperties"})
	}
	return found
}
