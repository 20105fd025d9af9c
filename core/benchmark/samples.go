package benchmark

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/heatmap"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// Samples gives the observer's responses to the first pictures of six different classes:
// clean and, if there is a battery, as its gratings in both positions.
// The choice does not depend on the answers.
func Samples(ctx context.Context, observer ports.Observer, data ports.Dataset, battery *results.Gratings, set *stimuli.Set, withEdges bool) ([]results.Sample, error) {
	const rows, directions = 6, 4
	size := observer.Size()
	if set != nil {
		data = set
	}
	var samples []results.Sample
	shown := map[int]bool{}
	for index := 0; index < data.Len() && len(shown) < rows; index++ {
		row, class := len(shown), data.Label(index)
		if shown[class] {
			continue
		}
		shown[class] = true
		source, err := data.Picture(index)
		if err != nil {
			return nil, err
		}
		add := func(caption, form string, stimulus picture.Picture) {
			samples = append(samples, results.Sample{Caption: caption, Form: form, Stimulus: stimulus, Truth: data.Classes()[class]})
		}
		if set == nil || !set.ReadyMade() {
			add("Clean", results.AsItIs, source)
		}
		if set == nil {
			continue
		}
		condition := battery.Conditions[(row*directions+row%directions)%len(battery.Conditions)]
		grating, _ := stimuli.ParseName(condition.Name)
		for i, offset := range set.Offsets() {
			drawn, err := set.Draw(index, grating.Moved(offset))
			if err != nil {
				return nil, err
			}
			add(fmt.Sprintf("I = %g, %s", condition.Interval, condition.Direction)+[]string{"", ", moved"}[i], []string{results.AsPublished, results.AsMoved}[i], drawn)
		}
	}
	show := func(index int) (picture.Picture, error) { return samples[index].Stimulus, nil }
	return samples, Respond(ctx, observer, len(samples), withEdges, show, func(index int, response Response) error {
		sample := &samples[index]
		sample.Stimulus, sample.Edges, sample.Answer = sample.Stimulus.Resize(size, size), response.Edges, data.Classes()[response.Class]
		return nil
	})
}

// Explain adds to each sample the Grad-CAM of its answer at a layer.
func Explain(ctx context.Context, explainer ports.Explainer, samples []results.Sample, classes []string, layer string) error {
	var pictures []picture.Picture
	var answers []int
	for _, sample := range samples {
		pictures, answers = append(pictures, sample.Stimulus), append(answers, slices.Index(classes, sample.Answer))
	}
	maps, err := explainer.GradCAM(ctx, pictures, answers, layer)
	for i := 0; i < len(samples) && err == nil; i++ {
		samples[i].Explanations = append(samples[i].Explanations, results.Explanation{Layer: layer, Picture: heatmap.Overlay(pictures[i].Grey(), maps, i)})
	}
	return err
}
