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
		if _, own.Pictures = p.sittings(a, nil); !a.Training.isGiven() && !p.config.Generators[a.Prior].Training.isGiven() {
			seconds, err := p.timePicture(ctx, a)
			if err != nil {
				return f, fmt.Errorf("generators.%s: %w", a.label, err)
			}
			own.Seconds = new(seconds * float64(own.Pictures))
		}
		f.Generators = append(f.Generators, own)
	}
	return f, nil
}

func (p *Pipeline) timePicture(ctx context.Context, a *artist) (seconds float64, err error) {
	var layers []ports.Features
	for _, layer := range a.layers {
		learnt := p.subjects[0].Learnt(layer, 0)
		layers = append(layers, reconstruct.Choose(learnt, decoding.Sequence(min(timedPictures, learnt.Layout().Samples))))
	}
	request, started := p.request(a, layers), time.Now()
	request.Take = func(int, picture.Picture) error { return nil }
	_, err = p.studio(p.lab.Progress).Generate(ctx, request)
	return time.Since(started).Seconds() / float64(layers[0].Layout().Samples), err
}
