package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/percept-vision/percept/ports"
)

// optionName is what a config's key, a variable and --set can all spell.
var optionName = regexp.MustCompile(`^[^\p{Lu}.=\s]+$`)

// lengths are the options by which generators set how long they work. Unless given, they are cut to shortest.
var lengths = []string{"steps", "sampling_steps", "iterations", "batch"}

const shortest = 4

func (e *exam) resolve(ctx context.Context, base, changes ports.Options) (ports.Options, error) {
	options := ports.Options{}
	maps.Copy(options, base)
	maps.Copy(options, changes)
	return e.host.Resolve(ctx, e.source.Kind, e.source.Name, options)
}

func (e *exam) checkOptions(ctx context.Context) (err error) {
	var names []string
	for _, option := range e.manifest.Options {
		if !optionName.MatchString(option.Name) || slices.Contains(names, option.Name) {
			return fmt.Errorf("a config cannot set the option %q\nGive each option its own name, in lower case, with no dot, space or equals sign", option.Name)
		}
		names = append(names, option.Name)
	}
	if e.options, err = e.resolve(ctx, e.given, nil); ports.IsBadInput(err) {
		return unfit{fmt.Errorf("%w\nGive the test options that the plugin takes", err)}
	} else if err != nil {
		return advise(err, "Resolve must return every option, with a value of its declared type.")
	}
	if err := e.takesItsOwnOptions(ctx); err != nil {
		return err
	}
	if err := e.refusesMistakes(ctx); err != nil {
		return err
	}
	e.shorten(ctx)
	return nil
}

// takesItsOwnOptions tries them as they come back from a weights file, and as text, as --set gives them.
func (e *exam) takesItsOwnOptions(ctx context.Context) error {
	asText := ports.Options{}
	for name, value := range e.options {
		asText[name] = fmt.Sprint(value)
	}
	for _, options := range []ports.Options{e.options, asText} {
		again, err := e.resolve(ctx, options, nil)
		if err == nil && !reflect.DeepEqual(again, e.options) {
			err = fmt.Errorf("it resolves the options %v to %v", options, again)
		}
		if err != nil {
			return advise(err, `Resolve must leave its own result as it is, since runs store that, and must read text such as "16" as the option's type. Change no option in Validate.`)
		}
	}
	return nil
}

func (e *exam) refusesMistakes(ctx context.Context) error {
	mistakes := []ports.Options{{"no_such_option": 1}}
	for _, option := range e.manifest.Options {
		switch option.Type {
		case "int":
			mistakes = append(mistakes, ports.Options{option.Name: float64(e.options[option.Name].(int)) + 0.5})
		case "float", "bool":
			mistakes = append(mistakes, ports.Options{option.Name: "nonsense"})
		}
	}
	for _, mistake := range mistakes {
		_, err := e.resolve(ctx, e.options, mistake)
		if err == nil {
			err = errors.New("it was accepted")
		}
		if !ports.IsBadInput(err) {
			return advise(fmt.Errorf("given %v: %w", mistake, err), "Refuse an unknown option, and a value of another type, with ports.BadInput (the status INVALID_ARGUMENT), so that a typing error spoils no run.")
		}
	}
	return nil
}

// shorten leaves an option alone if the plugin refuses the shorter value.
func (e *exam) shorten(ctx context.Context) {
	for _, name := range lengths {
		if length, _ := e.options[name].(int); e.source.Kind == ports.KindGenerator && length > shortest && e.given[name] == nil {
			if shorter, err := e.resolve(ctx, e.options, ports.Options{name: shortest}); err == nil {
				e.options = shorter
			}
		}
	}
}
