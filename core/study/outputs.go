package study

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

// Outputs is one subject's test trials, of the first kind that the config asks for, with their features.
type Outputs struct {
	Subject string
	Probes  []Probe
	// Stimuli are in the order of their first probes.
	Stimuli []Shown

	study *Study
	sub   *subject
}

// Probe is a trial, or the mean of some.
type Probe struct {
	Name string
	// Stimulus counts in Outputs.Stimuli.
	Stimulus, Fold int
}

// Shown is a test stimulus.
type Shown struct {
	Label       string
	HasFeatures bool
	// Location is that of its first layer's features, which have it under the label or the row number Stored.
	Location, Stored string

	stimulus int
}

// Outputs has those of each subject that the lab's Share concerns.
func (s *Study) Outputs() (all []Outputs) {
	for _, sub := range s.subjects {
		all = append(all, s.outputsOf(sub))
	}
	return all
}

func (s *Study) outputsOf(sub *subject) Outputs {
	o, probes := Outputs{Subject: sub.name, study: s, sub: sub}, lists.Pick(sub.probes, sub.sheets[0].all)
	numbers := map[string]int{}
	for _, p := range probes {
		if _, known := numbers[p.label]; !known {
			numbers[p.label], o.Stimuli = len(o.Stimuli), append(o.Stimuli, sub.shown(p.trial))
		}
		o.Probes = append(o.Probes, Probe{p.name, numbers[p.label], p.fold})
	}
	return o
}

func (s *subject) shown(t trial) Shown {
	shown := Shown{Label: t.label, HasFeatures: t.stimulus != noFeatures, stimulus: t.stimulus}
	if shown.HasFeatures {
		row := s.stimuli[t.stimulus][0]
		if shown.Location, shown.Stored = row.location, strconv.Itoa(row.sample); row.Layout().Labels != nil {
			shown.Stored = row.Layout().Labels[row.sample]
		}
	}
	return shown
}

// predictedPlace is empty for predictions that are not kept.
func (s *Study) predictedPlace(cell Cell, trials Trials, predictor Predictor) string {
	switch {
	case predictor == Decoded && s.config.Save.Features:
		return s.archive.Decoded(cell, trials)
	case s.lab.KeepPredictions:
		return s.scratchPlace(cell, trials, predictor)
	}
	return ""
}

func (s *Study) scratchPlace(cell Cell, trials Trials, predictor Predictor) string {
	return s.archive.Scratch(filepath.Join("predicted", cell.Subject, cell.Layer, fmt.Sprintf("%s-%s-%s.npy", cell.Area, trials, predictor)))
}

// Predicted opens what the decoder, or its first shuffle, gave for each probe. The study must have run.
func (o Outputs) Predicted(ctx context.Context, area, layer int, predictor Predictor) (ports.Features, error) {
	stored, err := o.study.lab.Files.OpenFeatures(ctx, o.study.predictedPlace(o.study.cell(o.sub, area, layer), o.sub.sheets[0].trials, predictor))
	if err != nil {
		return nil, err
	}
	samples, labels := map[string]int{}, make([]string, len(o.Probes))
	for sample, label := range stored.Layout().Labels {
		samples[label] = sample
	}
	rows := make([]featureRow, len(o.Probes))
	for i, p := range o.Probes {
		sample, found := samples[p.Name]
		if !found {
			_ = stored.Close()
			return nil, fmt.Errorf("the decoded features lack %q", p.Name)
		}
		rows[i], labels[i] = featureRow{&store{Features: stored}, sample}, p.Name
	}
	return gathered{o.layout(layer, len(rows), labels), rows, stored.Close}, nil
}

// True gives the features of some Stimuli that have them.
func (o Outputs) True(layer int, stimuli []int) ports.Features {
	var rows []featureRow
	var labels []string
	for _, shown := range lists.Pick(o.Stimuli, stimuli) {
		rows, labels = append(rows, o.sub.stimuli[shown.stimulus][layer]), append(labels, shown.Label)
	}
	return gathered{o.layout(layer, len(rows), labels), rows, func() error { return nil }}
}

// Learnt gives the features of the stimuli that a fold is trained on.
func (o Outputs) Learnt(layer, fold int) ports.Features {
	var rows []featureRow
	for _, stimulus := range o.sub.folds[fold].learnt {
		rows = append(rows, o.sub.stimuli[stimulus][layer])
	}
	return gathered{o.layout(layer, len(rows), nil), rows, func() error { return nil }}
}

// TrainingMean gives each fold's answer without brain data.
func (o Outputs) TrainingMean(ctx context.Context, layer int) (ports.Features, error) {
	means := make([][]float32, len(o.sub.folds))
	err := o.study.blocks(ctx, o.sub, layer, func(_ int, targets ports.Array) error {
		for f, fold := range o.sub.folds {
			mean, _ := crossval.Moments(crossval.Rows(targets, fold.learnt))
			means[f] = append(means[f], mean...)
		}
		return nil
	})
	return reconstruct.InMemory(ports.Array{Shape: append([]int{len(means)}, o.study.layers[layer].Shape...), Values: slices.Concat(means...)}, nil), err
}

func (o Outputs) layout(layer, samples int, labels []string) ports.FeatureLayout {
	return ports.FeatureLayout{Samples: samples, Labels: labels, Shape: o.study.layers[layer].Shape}
}

// gathered is features whose samples lie in any stores.
type gathered struct {
	layout ports.FeatureLayout
	rows   []featureRow
	close  func() error
}

func (g gathered) Layout() ports.FeatureLayout { return g.layout }
func (g gathered) Close() error                { return g.close() }

func (g gathered) Read(ctx context.Context, samples []int, first, count int, into []float32) error {
	for i, row := range lists.Pick(g.rows, samples) {
		if err := row.Read(ctx, []int{row.sample}, first, count, into[i*count:][:count]); err != nil {
			return err
		}
	}
	return nil
}
