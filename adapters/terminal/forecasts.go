package terminal

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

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
		words.warnings(f.Warnings)
	})
}

// MatrixForecast prints what each run would need, and all together.
func (p Printer) MatrixForecast(f experiment.MatrixForecast) error {
	return p.print(f, func(words page) {
		words.row(fmt.Sprintf("%s is valid. On %s, its runs need:", f.Name, f.Runs[0].Device))
		words.row()
		words.row("RUN", "PARAMETERS", "TRAINING IMAGES/S", "TIME, ABOUT", "MEMORY, AT LEAST")
		var notes, warnings []string
		for _, run := range f.Runs {
			words.row(run.Run, fmt.Sprint(run.Model.Parameters), fmt.Sprintf("%.1f", run.TrainRate), duration(run.Seconds), memory(run.MemoryBytes))
			if len(run.Notes) > 0 {
				notes = append(notes, run.Run+": "+run.Notes[0])
			}
			warnings = lists.AppendNew(warnings, run.Warnings...)
		}
		words.row("All, one after another", "", "", duration(f.Seconds), memory(f.MemoryBytes))
		words.row()
		words.disk(f.Needed())
		words.sentences("", notes)
		words.warnings(warnings)
	})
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
		words.warnings(f.Warnings)
	})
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
		words.warnings(f.Warnings)
	})
}

func (p page) decodingNeeds(f study.Forecast) {
	p.row("Config", f.Name+" is valid")
	for _, layer := range f.Layers {
		p.row("Layer "+layer.Name, fmt.Sprintf("%d units", layer.Units()))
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
		p.row("Subject "+s.Name, data+"; voxels: "+strings.Join(areas, ", "))
	}
	p.row("Time", "about "+duration(f.Seconds)+" to fit and predict")
	p.row("Memory", "at least "+memory(f.MemoryBytes)+", beside what the decoder makes of the brain data")
	p.disk(f.Needs)
}

func (p page) disk(n ports.Needs) {
	text := fmt.Sprintf("about %s of results, and up to %s more until they are finished", memory(n.Results), memory(n.Resuming))
	if n.Temporary > 0 {
		text += "; " + memory(n.Temporary) + " of temporary files"
	}
	p.row("Disk", text)
}

func memory(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }
