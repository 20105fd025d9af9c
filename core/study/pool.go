package study

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/likeness"
	"github.com/percept-vision/percept/ports"
)

// Pool is a subject's training and test trials together, without those that have no features.
type Pool struct {
	Brain  ports.Brain
	Areas  [][]int
	Trials []likeness.Trial
	// Stimuli are what Trials count in, and Features has each layer's for all of them.
	Stimuli  []Shown
	Features map[string]ports.Array
}

// PoolBytes is the memory that Pool takes.
func (o Outputs) PoolBytes(layers []int) (bytes int64) {
	for _, layer := range layers {
		bytes += bytesPerValue * int64(len(o.sub.stimuli)) * int64(o.study.layers[layer].Units())
	}
	return bytes
}

// Pool reads the features of some layers into memory.
func (o Outputs) Pool(ctx context.Context, layers []int) (Pool, error) {
	sub := o.sub
	pool := Pool{Brain: &sub.brain, Areas: sub.brain.areas, Stimuli: make([]Shown, len(sub.stimuli)), Features: map[string]ports.Array{}}
	for row, t := range sub.trials {
		if t.stimulus != noFeatures {
			pool.Trials = append(pool.Trials, likeness.Trial{Name: t.label, Row: row, Stimulus: t.stimulus, Class: t.class, IsTest: row >= sub.training})
			pool.Stimuli[t.stimulus] = sub.shown(t)
		}
	}
	for _, layer := range layers {
		size := o.study.layers[layer]
		values, err := sub.targets(ctx, layer, 0, size.Units())
		if err != nil {
			return pool, err
		}
		pool.Features[size.Name] = ports.Array{Shape: append([]int{len(sub.stimuli)}, size.Shape...), Values: values.Values}
	}
	return pool, nil
}

// ImageLocations lists those of every subject's parts, once each.
func (c Config) ImageLocations() (locations []string) {
	for _, subject := range c.Subjects {
		for _, part := range slices.Concat(c.Training, c.Test) {
			if images := c.locate(part.Images, subject, ""); images != "" && part.serves(subject) && !slices.Contains(locations, images) {
				locations = append(locations, images)
			}
		}
	}
	return locations
}
