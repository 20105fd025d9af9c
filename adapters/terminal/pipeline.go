package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/pipeline"
)

// Reconstruction prints the outcome of a reconstruction study. Its JSON is that of results.json, with the folder added.
func (p Printer) Reconstruction(found pipeline.Results, folder, report string) error {
	document := struct {
		Folder string `json:"folder"`
		pipeline.Results
	}{folder, found}
	return p.print(document, func(words page) {
		words.simulation(found.Simulation)
		for _, g := range found.Generators {
			if g.Findings != nil {
				words.row("Generator " + g.Label)
				words.findings(*g.Findings)
				words.row()
			}
		}
		words.likeness(found.Likeness)
		words.sentences("Warning: ", append(found.Decoding.Warnings, found.Warnings...))
		words.row("Report: " + report)
	})
}

func (words page) simulation(s *pipeline.Simulation) {
	if s != nil {
		words.row(s.Label)
		words.row()
	}
}

// ReconstructionForecast prints what a reconstruction study would need.
func (p Printer) ReconstructionForecast(f pipeline.Forecast) error {
	return p.print(f, func(words page) {
		words.simulation(f.Simulation)
		words.decodingNeeds(f.Forecast)
		for _, g := range f.Generators {
			time := "its time is not known before it is trained"
			if g.Seconds != nil {
				time = "about " + duration(*g.Seconds)
			}
			if g.Seconds != nil && g.Trains {
				time += ", after its training"
			}
			words.row("Generator "+g.Label, fmt.Sprintf("%d pictures; %s", g.Pictures, time))
		}
		words.sentences("", f.Notes)
		words.sentences("Warning: ", f.Warnings)
	})
}
