package sdk

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// Path is an option that names a file or a folder. In a config it starts at the config's folder, and
// the plugin gets it absolute, or empty.
type Path string

// optionTypes gives each type of field its name in a manifest, and its parser.
var optionTypes = map[reflect.Type]struct {
	name  string
	parse func(given any) (any, error)
}{
	reflect.TypeFor[int]():     {"int", parseInt},
	reflect.TypeFor[float64](): {"float", func(given any) (any, error) { return parseFloat(given) }},
	reflect.TypeFor[bool]():    {"bool", parseBool},
	reflect.TypeFor[string]():  {"string", parseString},
	reflect.TypeFor[Path]():    {ports.OptionPath, parsePath},
}

type option struct {
	field     reflect.StructField
	name      string
	low, high float64
}

// optionSet reads the options that a struct declares.
type optionSet[O any] struct {
	defaults O
	options  []option
}

// declare panics at a faulty declaration, which no user can cause or mend.
func declare[O any](defaults O) optionSet[O] {
	set := optionSet[O]{defaults: defaults}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[O]()) {
		if field.Anonymous && field.IsExported() && field.Type.Kind() == reflect.Struct {
			continue
		}
		name := field.Tag.Get("option")
		_, supported := optionTypes[field.Type]
		if !supported || !field.IsExported() || name == "" || name != strings.ToLower(name) || slices.Contains(set.names(), name) {
			panic(fmt.Sprintf(`sdk: field %s must be an exported int, float64, bool, string or Path, with its own lower-case option:"name" tag`, field.Name))
		}
		set.options = append(set.options, option{field, name, limit(field, "min", math.Inf(-1)), limit(field, "max", math.Inf(1))})
	}
	return set
}

func limit(field reflect.StructField, tag string, otherwise float64) float64 {
	text, ok := field.Tag.Lookup(tag)
	if !ok {
		return otherwise
	}
	value, err := parseFloat(text)
	if zero := reflect.Zero(field.Type); err != nil || !zero.CanInt() && !zero.CanFloat() {
		panic(fmt.Sprintf("sdk: field %s and its %s tag must both be numbers", field.Name, tag))
	}
	return value
}

func (s optionSet[O]) names() []string {
	names := make([]string, len(s.options))
	for i, o := range s.options {
		names[i] = o.name
	}
	return names
}

func (s optionSet[O]) describe() []ports.Option {
	described, defaults := make([]ports.Option, len(s.options)), s.encode(s.defaults)
	for i, o := range s.options {
		help := o.field.Tag.Get("help")
		if limits := o.limits(); limits != "" {
			help += " (" + limits + ")"
		}
		described[i] = ports.Option{Name: o.name, Type: optionTypes[o.field.Type].name, Default: defaults[o.name], Help: help}
	}
	return described
}

func (s optionSet[O]) encode(options O) ports.Options {
	encoded := ports.Options{}
	for _, o := range s.options {
		encoded[o.name] = reflect.ValueOf(options).FieldByIndex(o.field.Index).Interface()
		if path, ok := encoded[o.name].(Path); ok {
			encoded[o.name] = string(path)
		}
	}
	return encoded
}

func (s optionSet[O]) decode(given ports.Options) (O, error) {
	options, names := s.defaults, s.names()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.Index(names, name)
		if i < 0 {
			return options, suggest.Unknown("option", name, names)
		}
		if given[name] == nil {
			return options, ports.BadInput("option %s has no value", name)
		}
		value, err := s.options[i].parse(given[name])
		if err != nil {
			return options, ports.BadInput("option %s must be %w, not %.100q", name, err, fmt.Sprint(given[name]))
		}
		reflect.ValueOf(&options).Elem().FieldByIndex(s.options[i].field.Index).Set(reflect.ValueOf(value))
	}
	if checked, ok := any(&options).(interface{ Validate() error }); ok {
		if err := checked.Validate(); err != nil {
			return options, ports.BadInput("%w", err)
		}
	}
	return options, nil
}

// parse's error says what the value must be.
func (o option) parse(given any) (any, error) {
	value, err := optionTypes[o.field.Type].parse(given)
	if err != nil {
		return nil, err
	}
	if number, err := parseFloat(value); err == nil && (number < o.low || number > o.high) {
		return nil, errors.New(o.limits())
	}
	return value, nil
}

func (o option) limits() string {
	low, high := o.field.Tag.Get("min"), o.field.Tag.Get("max")
	switch {
	case low != "" && high != "":
		return "from " + low + " to " + high
	case low != "":
		return "at least " + low
	case high != "":
		return "at most " + high
	}
	return ""
}

// text lets one parser serve a config's typed values and the strings of flags and the environment.
func text(given any) string { return strings.TrimSpace(fmt.Sprint(given)) }

func parseFloat(given any) (float64, error) {
	number, err := strconv.ParseFloat(text(given), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, errors.New("a number")
	}
	return number, nil
}

func parseInt(given any) (any, error) {
	// Numbers travel as float64, which holds whole numbers exactly only below this.
	const inexact = 1 << 53
	number, err := parseFloat(given)
	if err != nil || number != math.Trunc(number) {
		return nil, errors.New("a whole number")
	}
	if math.Abs(number) >= inexact {
		return nil, errors.New("smaller than 2^53")
	}
	return int(number), nil
}

func parseBool(given any) (any, error) {
	value, err := strconv.ParseBool(text(given))
	if err != nil {
		return nil, errors.New("true or false")
	}
	return value, nil
}

// parseString takes no number, whose spelling is lost by now: 1.10 would become "1.1".
func parseString(given any) (any, error) {
	if _, ok := given.(string); !ok {
		return nil, errors.New("text in quotes")
	}
	return given, nil
}

func parsePath(given any) (any, error) {
	path, ok := given.(string)
	if !ok {
		return nil, errors.New("a path in quotes")
	}
	if path == "" {
		return Path(""), nil
	}
	path, err := filepath.Abs(path)
	return Path(path), err
}
