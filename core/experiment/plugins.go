package experiment

import (
	"context"
	"strings"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// FindPlugin describes a plugin that is given as "name" or as "kind/name".
func (l Lab) FindPlugin(ctx context.Context, given string) (ports.Manifest, error) {
	if kind, name, ok := strings.Cut(given, "/"); ok {
		return l.Plugins.Describe(ctx, ports.Kind(kind), name)
	}
	manifests, err := l.Plugins.List(ctx)
	if err != nil {
		return ports.Manifest{}, err
	}
	var names []string
	var found []ports.Manifest
	for _, manifest := range manifests {
		if names = append(names, manifest.Name); manifest.Name == given {
			found = append(found, manifest)
		}
	}
	switch len(found) {
	case 0:
		return ports.Manifest{}, suggest.Unknown("plugin", given, names)
	case 1:
		return found[0], nil
	}
	return ports.Manifest{}, ports.BadInput("several plugins are named %q: give the kind too, as in %s/%s", given, found[0].Kind, given)
}
