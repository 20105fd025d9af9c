package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// Run prints the outcome of a run. Its JSON is that of results.json, with the folder added.
func (p Printer) Run(run results.Run, folder, report string) error {
	document := struct {
		Folder string `json:"folder"`
		results.Run
	}{folder, run}
	return p.print(document, func(words page) {
		words.evaluation(experiment.Evaluation{Score: run.Clean, Gratings: run.Gratings})
		for _, other := range run.Beside {
			words.row()
			words.row(fmt.Sprintf("Beside it, %s at %d px", other.Name, other.Model.Size))
			words.estimate("Clean pictures", other.Clean.Estimate(), "")
			if other.Gratings != nil {
				words.means(*other.Gratings, "")
			}
		}
		words.sentences("Warning: ", run.Warnings)
		words.row()
		words.row("Report: " + report)
	})
}

// Forecast prints what a run would need.
func (p Printer) Forecast(f experiment.Forecast) error {
	return p.print(f, func(words page) {
		words.row("Config", f.Name+" is valid")
		if f.Model.Parameters > 0 {
			words.row("Model", fmt.Sprintf("%s, %d parameters, %d px", f.Model.Backbone, f.Model.Parameters, f.Model.Size))
		} else {
			words.row("Model", fmt.Sprintf("%s, %d px", f.Model.Backbone, f.Model.Size))
		}
		words.row("Data", fmt.Sprintf("%s: %d training, %d validation and %d test pictures", f.Data.Name, f.Data.Train, f.Data.Validation, f.Data.Test))
		words.row("Device", f.Device.String())
		if f.TrainRate > 0 {
			words.row("Speed", fmt.Sprintf("%.1f images/s in training, %.1f in inference", f.TrainRate, f.InferRate))
		} else {
			words.row("Speed", fmt.Sprintf("%.1f images/s in inference", f.InferRate))
		}
		words.row("Time", fmt.Sprintf("about %s: %s to train, %s to score", duration(f.Seconds), duration(f.TrainingSeconds), duration(f.ScoringSeconds)))
		words.row("Memory", "at least "+memory(f.MemoryBytes)+", beside the data and the program itself")
		words.disk(f.Needs)
		words.sentences("", f.Notes)
		words.sentences("Warning: ", f.Warnings)
	})
}

// Throughput prints a backbone's speed.
func (p Printer) Throughput(t experiment.Throughput) error {
	return p.print(t, func(words page) {
		words.row(fmt.Sprintf("%.2f images/s: %s, %s, batch %d, %d px, %s on %s",
			t.ImagesPerSecond, t.Backbone, t.Mode, t.Batch, t.Size, memory(t.MemoryBytes), t.Device))
		if len(t.Profile) > 0 {
			words.profile(t.Profile, float64(t.Steps))
		}
	})
}

func (p page) profile(kernels []ports.KernelTime, steps float64) {
	total := 0.0
	for _, kernel := range kernels {
		total += kernel.Seconds
	}
	p.row()
	p.row("KERNEL", "CALLS A STEP", "MS A STEP", "SHARE")
	for _, k := range kernels {
		p.row(k.Name, fmt.Sprintf("%.0f", float64(k.Calls)/steps), fmt.Sprintf("%.3f", 1000*k.Seconds/steps), fmt.Sprintf("%.1f%%", 100*k.Seconds/total))
	}
	p.sentences("", []string{"Timing each kernel slows the steps: leave out --profile to measure images/s."})
}

// Plugins prints a line for each plugin.
func (p Printer) Plugins(manifests []ports.Manifest) error {
	return p.print(manifests, func(words page) {
		words.row("KIND", "NAME", "VERSION", "SUMMARY")
		for _, m := range manifests {
			words.row(string(m.Kind), m.Name, m.Version, m.Summary)
		}
	})
}

// Plugin prints one plugin and its options.
func (p Printer) Plugin(m ports.Manifest) error {
	return p.print(m, func(words page) {
		words.row(fmt.Sprintf("%s/%s %s: %s", m.Kind, m.Name, m.Version, m.Summary))
		if len(m.Options) > 0 {
			words.row()
			words.row("OPTION", "TYPE", "DEFAULT", "MEANING")
		}
		for _, option := range m.Options {
			words.row(option.Name, option.Type, fmt.Sprint(option.Default), option.Help)
		}
	})
}

func memory(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }
