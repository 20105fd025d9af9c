package experiment

import (
	"context"

	"github.com/percept-vision/percept/ports"
)

// ObserverConfig names an observer plugin, which runs a model by its own means.
type ObserverConfig struct {
	Name string `yaml:"name" help:"an installed observer, or one of plugins"`
	// Path is moved to the config's plugins as it is loaded.
	Path    string        `yaml:"path,omitempty" path:"true" help:"a Python script or a program, which runs with your rights"`
	Options ports.Options `yaml:"options"`
}

// IsGiven holds for a loaded config that has an observer.
func (o ObserverConfig) IsGiven() bool { return o.Name != "" }

// Check refuses the keys of a backbone beside an observer's. All are named within their own section.
func (o ObserverConfig) Check(weights string, backbone Plugin, mean, deviation []float64) error {
	switch {
	case !o.IsGiven() && len(o.Options) > 0:
		return ports.BadInput("observer.options needs observer.name or observer.path")
	case !o.IsGiven():
	case weights != "" || backbone.Name != "" || len(backbone.Options) > 0:
		return ports.BadInput("an observer runs its own model, which cannot be trained: leave out backbone and weights")
	case len(mean)+len(deviation) > 0:
		return ports.BadInput("an observer normalises its own input: give the mean and the deviation in its script, and not in the config")
	}
	return nil
}

// Resolve checks the options of an observer in some section of a config, if there is one, and fills in their defaults.
func (o *ObserverConfig) Resolve(ctx context.Context, plugins ports.Plugins, section string, asPaths map[string]string) (err error) {
	if o.IsGiven() {
		o.Options, err = Plugin{o.Name, o.Options}.Resolve(ctx, plugins, ports.KindObserver, section, asPaths)
	}
	return err
}
