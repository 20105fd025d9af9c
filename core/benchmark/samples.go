package benchmark

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// Samples gives the observer's responses to the first pictures of six different classes:
// clean and, if there is a battery, as its gratings in both positions.
// The choice does not depend on the answers.
func Samples(ctx context.Context, observer ports.Observer, data ports.Dataset, battery *results.Gratings, withEdges bool) ([]results.Sample, error) {
	const directions = 4
	conditions, size := stimuli.Conditions(), observer.Size()
	var samples []results.Sample
	shown := map[int]bool{}
	for index := 0; index < data.Len() && len(shown) < len(conditions)/directions; index++ {
		row, class := len(shown), data.Label(index)
		if shown[class] {
			continue
		}
		shown[class] = true
		source, err := data.Picture(index)
		if err != nil {
			return nil, err
		}
		add := func(caption string, stimulus picture.Picture) {
			samples = append(samples, results.Sample{Caption: caption, Stimulus: stimulus, Truth: data.Classes()[class]})
		}
		add("Clean", source)
		if battery != nil {
			polarity := stimuli.Polarity(battery.DarkFigures)
			grating, figure := conditions[row*directions+row%directions], stimuli.NewFigure(polarity.LightOnDark(source), size)
			caption := fmt.Sprintf("I = %d, %s", grating.Interval, grating.Direction)
			add(caption, grating.Draw(figure))
			add(caption+", moved", grating.Moved(1).Draw(figure))
		}
	}
	show := func(index int) (picture.Picture, error) { return samples[index].Stimulus, nil }
	return samples, Respond(ctx, observer, len(samples), withEdges, show, func(index int, response Response) error {
		sample := &samples[index]
		sample.Stimulus, sample.Edges, sample.Answer = sample.Stimulus.Resize(size, size), response.Edges, observer.Classes()[response.Class]
		return nil
	})
}
