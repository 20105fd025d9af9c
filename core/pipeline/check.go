package pipeline

import (
	"context"

	"github.com/percept-vision/percept/core/study"
)

// Forecast is what a pipeline would need: its decoding, and then each generator.
type Forecast struct {
	study.Forecast
	Simulation *Simulation         `json:"simulation"`
	Generators []GeneratorForecast `json:"generators"`
}

// GeneratorForecast leaves out the time to measure the pictures.
type GeneratorForecast struct {
	Label    string `json:"label"`
	Pictures int    `json:"pictures"`
	// Seconds leaves out its training. It is nil if that cannot be cut short for a try.
	Seconds *float64 `json:"seconds"`
	Trains  bool     `json:"trains"`
}

// timedPictures fill a batch of each built-in generator, or several.
const timedPictures = 16

// Check times the decoder, and each generator on some true features.
func (p *Pipeline) Check(ctx context.Context) (f Forecast, err error) {
	if f.Forecast, err = p.study.Check(ctx); err != nil {
		return f, err
	}
	f.Simulation, f.Warnings, f.Notes = p.found.Simulation, append(f.Warnings, p.found.Warnings...), append(f.Notes, p.found.Notes...)
	rehearsals, err := p.rehearse(ctx, timedPictures)
	if err != nil {
		return f, err
	}
	for i, a := range p.generators {
		own := GeneratorForecast{Label: a.label, Pictures: picturesOf(p.subjectRuns(a)...), Trains: a.Training.isGiven()}
		if seconds := rehearsals[i].seconds; seconds != nil {
			own.Seconds = new(*seconds * float64(own.Pictures))
		}
		f.Generators = append(f.Generators, own)
	}
	needs, albumBytes := p.needs(f.Needs, rehearsals)
	needs.Results += albumBytes
	f.Needs = needs
	return f, nil
}
