package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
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
		words.sentences("Warning: ", found.Warnings)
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

// StudyForecast prints what a decoding study would need.
func (p Printer) StudyForecast(f study.Forecast) error {
	return p.print(f, func(words page) {
		if f.Absent != "" {
			words.row("The keys of " + f.Name + " are valid. Its data is not on this machine, and is not checked: a run will download " + f.Absent)
			return
		}
		words.decodingNeeds(f)
		words.sentences("", f.Notes)
		words.sentences("Warning: ", f.Warnings)
	})
}

func (words page) decodingNeeds(f study.Forecast) {
	words.row("Config", f.Name+" is valid")
	for _, layer := range f.Layers {
		words.row("Layer "+layer.Name, fmt.Sprintf("%d units", layer.Units()))
	}
	for _, s := range f.Subjects {
		data := fmt.Sprintf("%d samples of %d stimuli, in %d folds", s.Test.Samples, s.Test.Stimuli, s.Folds)
		if !f.CrossValidated {
			data = fmt.Sprintf("%d training samples of %d stimuli, and %d test samples of %d", s.Training.Samples, s.Training.Stimuli, s.Test.Samples, s.Test.Stimuli)
		}
		var areas []string
		for a, voxels := range s.Voxels {
			areas = append(areas, fmt.Sprint(f.Areas[a], " ", voxels))
		}
		words.row("Subject "+s.Name, data+"; voxels: "+strings.Join(areas, ", "))
	}
	words.row("Time", "about "+duration(f.Seconds)+" to fit and predict")
	words.row("Memory", "at least "+memory(f.MemoryBytes)+", beside what the decoder makes of the brain data")
	words.disk(f.Needs)
}

func (words page) disk(n ports.Needs) {
	text := fmt.Sprintf("about %s of results, and up to %s more until they are finished", memory(n.Results), memory(n.Resuming))
	if n.Temporary > 0 {
		text += "; " + memory(n.Temporary) + " of temporary files"
	}
	words.row("Disk", text)
}
