package pluginhost

import (
	"slices"

	"github.com/percept-vision/percept/ports"
)

// Names lists the built-in and installed plugins by kind, and starts none.
func Names(builtins []ports.Plugin) (map[ports.Kind][]string, error) {
	paths, err := discover(builtins)
	names := map[ports.Kind][]string{}
	for id := range paths {
		names[id.kind] = append(names[id.kind], id.name)
	}
	for _, ofKind := range names {
		slices.Sort(ofKind)
	}
	return names, err
}
