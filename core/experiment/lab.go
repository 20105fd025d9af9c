// Package experiment does the jobs that the commands offer: it runs and checks experiments, scores
// and applies trained models, and times backbones.
package experiment

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// Lab is what every job works with.
type Lab struct {
	Compute  ports.Compute
	Plugins  ports.Plugins
	Progress ports.Progress
	Folders  ports.StimulusFolders
	// LabelCache may be nil.
	LabelCache ports.LabelCache
	// parts keep a run's evaluation as it goes. Other jobs have none.
	parts ports.Parts
}

// Data is an opened data set.
type Data struct {
	Name        string
	Train, Test ports.Dataset
	// Mean and Deviation are a published set's customary ones. For other sets both are 0.
	Mean, Deviation float64
	// MNIST is set for MNIST's digits, and Fashion for Fashion-MNIST.
	MNIST, Fashion bool
	// GratingFolder is set if the data came with ready-made gratings. Test is nil if it is nothing else.
	GratingFolder string
}

// Opener opens the data that a config names.
type Opener func(ctx context.Context, name, folder string) (Data, error)

// Resolve checks the options of the plugin in some section of a config, and fills in their defaults.
func (p Plugin) Resolve(ctx context.Context, plugins ports.Plugins, kind ports.Kind, section string, asPaths map[string]string) (ports.Options, error) {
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

// weighted names the losses that count, in a fixed order.
func weighted(losses map[string]LossConfig) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(losses)), func(name string) bool { return losses[name].Weight == 0 })
}

func (l Lab) losses(ctx context.Context, configs map[string]LossConfig) ([]train.Loss, error) {
	var losses []train.Loss
	for _, name := range weighted(configs) {
		plugin, err := l.Plugins.Loss(ctx, name)
		if err != nil {
			return nil, err
		}
		losses = append(losses, train.Loss{Name: name, Plugin: plugin, Options: configs[name].Options, Weight: configs[name].Weight})
	}
	return losses, nil
}

// track shows the progress of some work.
func track[T any](progress ports.Progress, title string, total int, work func(advance func(int)) (T, error)) (T, error) {
	task := progress.Start(title, total)
	defer task.End()
	return work(task.Advance)
}
