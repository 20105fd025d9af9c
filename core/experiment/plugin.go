package experiment

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/ports"
)

// Plugin names a plugin and its options.
type Plugin struct {
	Name    string        `yaml:"name"`
	Options ports.Options `yaml:"options"`
}

// WithPaths gives the options of the plugin in some section of a config, with those that are paths made absolute.
func (p Plugin) WithPaths(ctx context.Context, plugins ports.Plugins, kind ports.Kind, section string, asPaths map[string]string) (ports.Options, error) {
	manifest, err := plugins.Describe(ctx, kind, p.Name)
	if err != nil {
		return nil, err
	}
	given := maps.Clone(p.Options)
	for _, option := range manifest.Options {
		if path := asPaths[section+".options."+option.Name]; option.Type == ports.OptionPath && path != "" && given[option.Name] != nil {
			given[option.Name] = path
		}
	}
	return given, nil
}

// Resolve is WithPaths that also checks the options, and fills in their defaults.
func (p Plugin) Resolve(ctx context.Context, plugins ports.Plugins, kind ports.Kind, section string, asPaths map[string]string) (ports.Options, error) {
	given, err := p.WithPaths(ctx, plugins, kind, section, asPaths)
	if err != nil {
		return nil, err
	}
	return plugins.Resolve(ctx, kind, p.Name, given)
}

// resolve checks every plugin's name and options, and fills in their defaults.
func (l Lab) resolve(ctx context.Context, c Config) (_ Config, err error) {
	resolve := func(section string, kind ports.Kind, name string, given ports.Options) (ports.Options, error) {
		return Plugin{name, given}.Resolve(ctx, l.Plugins, kind, section, c.AsPaths)
	}
	if c.Backbone.Options, err = resolve("backbone", ports.KindBackbone, c.Backbone.Name, c.Backbone.Options); err != nil {
		return c, fmt.Errorf("backbone: %w", err)
	}
	c.Losses = maps.Clone(c.Losses)
	for _, name := range slices.Sorted(maps.Keys(c.Losses)) {
		loss := c.Losses[name]
		if loss.Options, err = resolve("losses."+name, ports.KindLoss, name, loss.Options); err != nil {
			return c, fmt.Errorf("losses: %w", err)
		}
		c.Losses[name] = loss
	}
	if c.Teacher.Name != "" {
		if c.Teacher.Options, err = resolve("teacher", ports.KindTeacher, c.Teacher.Name, c.Teacher.Options); err != nil {
			return c, fmt.Errorf("teacher: %w", err)
		}
	}
	return c, nil
}
