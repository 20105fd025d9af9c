package terminal

import (
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/study"
)

// Study prints the outcome of a decoding study. Its JSON is that of results.json, with the folder added.
func (p Printer) Study(found study.Results, folder, report string) error {
	document := struct {
		Folder string `json:"folder"`
		study.Results
	}{folder, found}
	return p.print(document, func(words page) {
		words.row("SUBJECT", "AREA", "LAYER", "TRIALS", "PREDICTED BY", "PROFILE R", "PATTERN R", "Z-SCORED", "IDENTIFICATION")
		for scores := range slices.Chunk(found.Scores, len(fidelity.Measures())) {
			first := scores[0]
			cells := []string{"", "", "", "", first.Predictor.Words()}
			if first.Predictor == study.Decoded {
				copy(cells, []string{first.Subject, first.Area, first.Layer, string(first.Trials)})
			}
			for _, score := range scores {
				cells = append(cells, strings.TrimSpace(score.Number()+" "+bracketed(score.Counted())))
			}
			words.row(cells...)
		}
		words.warnings(found.Warnings)
		words.row()
		words.row("Report: " + report)
	})
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}
