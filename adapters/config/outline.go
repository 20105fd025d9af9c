package config

import (
	"cmp"
	"reflect"
	"strings"
)

// Outline lists what the command line can name in a config. It serves completion, so a faulty config
// gives what could be read of it.
type Outline struct {
	// Keys are those of the config's kind, each with its values if they are few.
	Keys  map[string][]string
	Cases []string
}

// ReadOutline gives that of a classification if there is no such file.
func ReadOutline(path string) Outline {
	var s source
	_ = s.read(path, 0)
	outline, kind := Outline{Keys: map[string][]string{}}, cmp.Or(studies[s.kind], classification)
	for key, at := range (place{rule: describer{}.describe(slot{kind: kind}, reflect.Zero(kind), nil)}).below() {
		if !at.isSection() && !strings.Contains(key, anyName) {
			outline.Keys[key], _ = at.rule["enum"].([]string)
		}
	}
	for _, v := range s.matrix.cases {
		outline.Cases = append(outline.Cases, v.name)
	}
	return outline
}
