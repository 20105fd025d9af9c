// Package experiment does the jobs that the commands offer: it runs and checks a classifier's experiment, scores
// and applies trained models, times backbones, and exports and measures stimuli.
package experiment

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/percept-vision/percept/core/parallel"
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

// onAllCores does count pieces of work, each worth so many pictures of progress, until one fails.
func (l Lab) onAllCores(ctx context.Context, title string, count, worth int, work func(index int) error) error {
	task := l.Progress.Start(title, count*worth)
	defer task.End()
	var advancing sync.Mutex
	return parallel.Each(ctx, count, func(index int) error {
		err := work(index)
		advancing.Lock()
		defer advancing.Unlock()
		task.Advance(worth)
		return err
	})
}
