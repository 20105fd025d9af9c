package pipeline

import (
	"context"
	"fmt"
	"time"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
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
	// Seconds is nil if the generator waits for weights that the run trains.
	Seconds *float64 `json:"seconds"`
}

// timedPictures fill a batch of each built-in generator, or several.
const timedPictures = 16

// Check times the decoder, and each generator that needs no training on some true features.
func (p *Pipeline) Check(ctx context.Context) (f Forecast, err error) {
	if f.Forecast, err = p.study.Check(ctx); err != nil {
		return f, err
	}
	f.Simulation, f.Warnings, f.Notes = p.found.Simulation, append(f.Warnings, p.found.Warnings...), append(f.Notes, p.found.Notes...)
	for _, a := range p.generators {
		own := GeneratorForecast{Label: a.label}
		own.Pictures = picturesOf(p.sittings(a))
		if own.Seconds, err = p.rehearse(ctx, a, timedPictures); err != nil {
			return f, err
		} else if own.Seconds != nil {
			*own.Seconds *= float64(own.Pictures)
		}
		f.Generators = append(f.Generators, own)
	}
	return f, nil
}

// rehearse draws some training stimuli, and gives the seconds for one. They are nil if the weights are still to be trained.
func (p *Pipeline) rehearse(ctx context.Context, a *artist, pictures int) (seconds *float64, err error) {
	if a.Training.isGiven() || p.config.Generators[a.Prior].Training.isGiven() {
		return nil, nil
	}
	var layers []ports.Features
	for _, layer := range a.layers {
		learnt := p.subjects[0].Learnt(layer, 0)
		pictures = min(pictures, learnt.Layout().Samples)
		layers = append(layers, reconstruct.Choose(learnt, decoding.Sequence(pictures)))
	}
	task := p.lab.Progress.Start("Trying "+a.label, pictures)
	defer task.End()
	request, started := p.request(a, layers), time.Now()
	request.Take = func(int, picture.Picture) error { return nil }
	if _, err = p.studio(partOf{task}).Generate(ctx, request); err != nil {
		return nil, fmt.Errorf("generators.%s: %w", a.label, err)
	}
	return new(time.Since(started).Seconds() / float64(pictures)), nil
}
