package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cast"

	"github.com/percept-vision/percept/core/suggest"
)

const matrixKey, casesKey = "matrix", "cases"

// matrix stands for a run of each case with each combination of the axes' values.
type matrix struct {
	cases []variant
	axes  []axis
}

// variant is a named case.
type variant struct {
	name  string
	given []assignment
	// sets are the overrides of this case alone.
	sets []string
}

type axis struct {
	key    string
	values []assignment
	// fromFlag marks an axis that --set gave.
	fromFlag bool
}

func asSection(key string, value any) (map[string]any, error) {
	if value != nil && reflect.TypeOf(value).Kind() != reflect.Map {
		return nil, mismatch(slot{key: key}, "a section of keys and values", value)
	}
	return cast.ToStringMap(value), nil
}

// add takes the matrix, whose key is empty, or a part of it. An axis's key may be dotted or nested.
func (m *matrix) add(part entry, folder string) error {
	if part.key == casesKey {
		return m.addCases(part, folder)
	}
	section, err := asSection(matrixKey, part.value)
	if part.key != "" && (err != nil || part.value == nil) {
		return m.addAxis(part.key, part.value, folder)
	}
	for _, inner := range entries(section, part.tree) {
		inner.key = strings.TrimPrefix(part.key+"."+inner.key, ".")
		if err := m.add(inner, folder); err != nil {
			return err
		}
	}
	return err
}

func (m *matrix) addAxis(key string, value any, folder string) error {
	values, isList := value.([]any)
	if !isList || len(values) == 0 {
		return fmt.Errorf("%s.%s must be a list of values, such as [1, 2]; named groups of settings go under %[1]s.%[3]s", matrixKey, key, casesKey)
	}
	added := axis{key: key, fromFlag: folder == ""}
	for _, value := range values {
		given := assignment{key, value, folder}
		if _, err := given.check(newLayers(classification)); err != nil {
			return fmt.Errorf("%s: %w", matrixKey, err)
		}
		added.values = append(added.values, given)
	}
	if m.findAxis(key) >= 0 {
		return fmt.Errorf("%s.%s is given twice", matrixKey, key)
	}
	m.axes = append(m.axes, added)
	return nil
}

func (m *matrix) findAxis(key string) int {
	return slices.IndexFunc(m.axes, func(a axis) bool { return a.key == key })
}

// join adds a stronger matrix. Its axes replace those on the same keys, and its cases add to those
// of the same names.
func (m *matrix) join(other matrix) {
	for _, a := range other.axes {
		if at := m.findAxis(a.key); at >= 0 {
			m.axes[at] = a
		} else {
			m.axes = append(m.axes, a)
		}
	}
	for _, v := range other.cases {
		if at := slices.IndexFunc(m.cases, func(own variant) bool { return own.name == v.name }); at >= 0 {
			m.cases[at].given = append(m.cases[at].given, v.given...)
		} else {
			m.cases = append(m.cases, v)
		}
	}
}

// A case's name is also its folder's, and a part of a dotted key.
var caseName = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]{0,49}$`)

func (m *matrix) addCases(part entry, folder string) error {
	section, err := asSection(matrixKey+"."+casesKey, part.value)
	if err != nil {
		return fmt.Errorf("%w, with a name for each case", err)
	}
	for _, named := range entries(section, part.tree) {
		where := matrixKey + "." + casesKey + "." + named.key
		if !caseName.MatchString(named.key) {
			return fmt.Errorf("%.80s: a case's name has up to 50 letters, digits, - and _", where)
		}
		keys, err := asSection(where, named.value)
		if err != nil {
			return err
		}
		tree := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			checked, err := assignment{key, keys[key], folder}.check(newLayers(classification))
			if err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
			overlay(tree, checked)
		}
		m.cases = append(m.cases, variant{name: named.key, given: []assignment{{value: tree, folder: folder}}})
	}
	return nil
}

// takeSets applies the overrides of the matrix itself, and returns the others.
func (m *matrix) takeSets(sets []string) (rest []string, err error) {
	for _, set := range sets {
		key, text, ok := strings.Cut(set, "=")
		if key, isOwn := strings.CutPrefix(strings.TrimSpace(key)+".", matrixKey+"."); !ok || !isOwn {
			rest = append(rest, set)
		} else if err := m.set(strings.TrimSuffix(key, "."), text); err != nil {
			return nil, fmt.Errorf("--set %s: %w", set, err)
		}
	}
	return rest, nil
}

func (m *matrix) set(key, text string) error {
	parts := strings.SplitN(key, ".", 3)
	switch {
	case parts[0] == casesKey && len(parts) == 3:
		at, err := m.findCase(parts[1])
		if err == nil {
			m.cases[at].sets = append(m.cases[at].sets, parts[2]+"="+text)
		}
		return err
	case parts[0] == casesKey || key == "":
		return errors.New("write matrix.KEY=[a, b] for an axis, or matrix.cases.NAME.KEY=value for one case; --case picks cases")
	}
	value, err := parse(text)
	if err != nil {
		return err
	}
	var own matrix
	err = own.addAxis(key, value, "")
	m.join(own)
	return err
}

func (m *matrix) findCase(name string) (int, error) {
	var names []string
	for i, v := range m.cases {
		if v.name == name {
			return i, nil
		}
		names = append(names, v.name)
	}
	return 0, suggest.Unknown("case", name, names)
}

// pick keeps the named cases, or all if none is named.
func (m *matrix) pick(names []string) error {
	for _, name := range names {
		if _, err := m.findCase(name); err != nil {
			return fmt.Errorf("--case: %w", err)
		}
	}
	unpicked := func(v variant) bool { return len(names) > 0 && !slices.Contains(names, v.name) }
	for _, v := range m.cases {
		if unpicked(v) && len(v.sets) > 0 {
			return fmt.Errorf("--set changes the case %s, which --case leaves out", v.name)
		}
	}
	m.cases = slices.DeleteFunc(m.cases, unpicked)
	return nil
}
