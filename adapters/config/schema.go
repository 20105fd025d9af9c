package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/percept-vision/percept/core/suggest"
)

// slot is a place in a config, as the types of its kind declare it.
type slot struct {
	key    string
	kind   reflect.Type
	isPath bool
}

func (s slot) String() string {
	if s.key == "" {
		return "the config"
	}
	return s.key
}

func isSection(kind reflect.Type) bool {
	return kind.Kind() == reflect.Struct || kind.Kind() == reflect.Map
}

func (s slot) isNamed() bool {
	_, err := s.child("name")
	return err == nil
}

func keyOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return name
}

// child finds a key in a section. The keys of a map are plugins' to check.
func (s slot) child(name string) (slot, error) {
	key := strings.TrimPrefix(s.key+"."+name, ".")
	switch s.kind.Kind() {
	case reflect.Map:
		if name == "" || name != strings.ToLower(name) || strings.Contains(name, ".") {
			return slot{}, fmt.Errorf("unknown key %q in %s: names are in lower case, with no dots", name, s)
		}
		return slot{key: key, kind: s.kind.Elem()}, nil
	case reflect.Struct:
		var known []string
		for _, field := range reflect.VisibleFields(s.kind) {
			if keyOf(field) == "-" || field.Anonymous {
				continue
			}
			if keyOf(field) == name {
				return slot{key: key, kind: field.Type, isPath: field.Tag.Get("path") != ""}, nil
			}
			known = append(known, keyOf(field))
		}
		if s.key == "" && (name == extendsKey || name == matrixKey) {
			return slot{}, fmt.Errorf("%s belongs at the top of a file", name)
		}
		if s.key == "" {
			return slot{}, suggest.Unknown("key", name, append(known, extendsKey, matrixKey))
		}
		return slot{}, fmt.Errorf("%s: %w", s, suggest.Unknown("key", name, known))
	case reflect.Slice:
		return slot{}, fmt.Errorf("%s is a list, which is given whole, and has no key %q", s, name)
	default:
		return slot{}, fmt.Errorf("%s holds a value, and has no key %q", s, name)
	}
}
