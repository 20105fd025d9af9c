package terminal

import "github.com/percept-vision/percept/core/pipeline"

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
		words.warnings(append(found.Decoding.Warnings, found.Warnings...))
		words.row("Report: " + report)
	})
}

func (p page) simulation(s *pipeline.Simulation) {
	if s != nil {
		p.row(s.Label)
		p.row()
	}
}
