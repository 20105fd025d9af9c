// Package wording puts lists and options into the sentences of notes, warnings and errors.
package wording

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// List joins items as in "a, b and c".
func List(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// AtMost keeps so many items, and then one that counts the rest.
func AtMost(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

// Options reads as in "alpha 100, voxels 500".
func Options(options ports.Options) string { return join(options, " ", ", ") }

// Assignments reads as in "alpha=100 voxels=500", as --set takes them.
func Assignments(options ports.Options) string { return join(options, "=", " ") }

func join(options ports.Options, within, between string) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		settings = append(settings, fmt.Sprint(name, within, options[name]))
	}
	return strings.Join(settings, between)
}
