package experiment

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// Validator checks the jobs of a matrix one at a time, and does no check twice.
type Validator struct {
	// Light opens, and so downloads, the data and the weights, but leaves all computing to the runs.
	Light bool
	// layers has each setting's layers for Grad-CAM.
	layers   map[string][]string
	resolved map[string]Config
	needs    map[string]ports.Needs
	read     map[string]bool
}

// NewValidator knows no job yet.
func NewValidator() Validator {
	return Validator{layers: map[string][]string{}, resolved: map[string]Config{}, needs: map[string]ports.Needs{}, read: map[string]bool{}}
}

// Knows reports whether the job differs only in its seed from one that was added.
func (v Validator) Knows(job Job) bool {
	_, known := v.layers[job.setting()]
	return known
}

// Add finds what a run would find before it trains, but for the layers, which Finish checks.
func (v Validator) Add(ctx context.Context, l Lab, job Job, from Sources) error {
	var further []step
	if data := fmt.Sprint(job.Config.Data, job.Config.Trains()); !v.read[data] {
		v.read[data], further = true, []step{l.readPictures}
	}
	config := job.Config
	config.Report.GradCAM = nil
	prepare, further := l.prepare, append(further, l.prepareNewLabels(v.read))
	if v.Light {
		prepare, further = l.outline, []step{l.openBeside(from)}
	}
	s, err := prepare(ctx, config, from, further...)
	if err != nil {
		return err
	}
	defer s.close()
	v.layers[job.setting()], v.resolved[job.setting()] = s.explainable(), s.config
	v.needs[job.setting()] = ofMachine(s.needs(), l.Compute.Device())
	return nil
}

// Resolved is the config that a known job's run would save.
func (v Validator) Resolved(job Job) Config {
	config := v.resolved[job.setting()]
	config.Seed, config.Report.GradCAM = job.Config.Seed, job.Config.Report.GradCAM
	return config
}

// Finish leaves each job the layers that its model has. A layer that no model has is an error.
func (v Validator) Finish(jobs []Job) error {
	known := lists.Distinct(slices.Collect(maps.Values(v.layers))...)
	for i, job := range jobs {
		var kept []string
		for _, layer := range job.Config.Report.GradCAM {
			if layer == ports.LayerFinal || slices.Contains(v.layers[job.setting()], layer) {
				kept = append(kept, layer)
			} else if !slices.Contains(known, layer) {
				return unknownLayer(layer, known)
			}
		}
		jobs[i].Config.Report.GradCAM = kept
	}
	return nil
}
