package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Outline lists what the command line can name in a config: the keys of its kind, and its cases. It
// serves completion, so a faulty config gives what could be read of it.
func Outline(path string) (keys, cases []string) {
	var s source
	_ = s.read(path, 0)
	kind := cmp.Or(studies[s.kind], classification)
	for key, at := range (place{rule: describer{}.describe(slot{kind: kind}, reflect.Zero(kind), nil)}).below() {
		if !at.isSection() && !strings.Contains(key, anyName) {
			keys = append(keys, key)
		}
	}
	for _, v := range s.matrix.cases {
		cases = append(cases, v.name)
	}
	slices.Sort(keys)
	return keys, cases
}
