package experiment

import (
	"context"
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// paperRecipe is how ICPNet's authors trained it, by their paper, code and logs. They used
// Fashion-MNIST as well as MNIST.
func paperRecipe(data Data) recipe {
	r := recipe{data: "MNIST", test: allPictures, Config: Config{
		Data:     DataConfig{Mean: []float64{0.1307}, Deviation: []float64{0.3081}},
		Backbone: Plugin{Name: "icpnet", Options: ports.Options{"width": 64, "size": 224, "dropout": 0.2}},
		Losses:   map[string]LossConfig{CrossEntropy: {Weight: 1}, hed: {Weight: 0.01, Options: ports.Options{"eta": 0.2, "balance": 1}}},
		Teacher:  Plugin{Name: "LVP-Net"},
		Training: train.Settings{
			Epochs: 100, Batch: 40, Flip: true, Select: results.OnTest,
			Optimizer: train.Optimizer{Name: train.SGD, Rate: 1e-3, Momentum: 0.9, WeightDecay: 1e-3},
			Schedule:  train.Schedule{Name: train.StepDown, Milestones: []int{20, 50, 80}, Factor: 0.1},
		},
	}}
	if data.published() && data.Name == "Fashion-MNIST" {
		r.data, r.Data = data.Name, DataConfig{Mean: []float64{0.2910}, Deviation: []float64{0.3126}}
	}
	return r
}

func (l Lab) compareWithPaper(ctx context.Context, s *setup) (err error) {
	paper := paperRecipe(s.data)
	// An option that the paper's recipe does not name stands at its default there.
	if paper.Backbone.Name == s.config.Backbone.Name {
		if paper.Backbone.Options, err = l.Plugins.Resolve(ctx, ports.KindBackbone, paper.Backbone.Name, paper.Backbone.Options); err != nil {
			return err
		}
	}
	s.notes = departures(s.recipe(), paper)
	return nil
}

// departures gives one sentence that names the differences, and then one for each.
func departures(ours, paper recipe) []string {
	var names, sentences []string
	theirs := paper.all()
	for i, setting := range ours.all() {
		if setting.Value != theirs[i].Value {
			names = append(names, "the "+strings.ToLower(setting.Name))
			sentences = append(sentences, fmt.Sprintf("%s: %s. The paper has %s.", setting.Name, setting.Value, theirs[i].Value))
		}
	}
	const few = 3
	summary := "This run follows the recipe of the ICPNet paper."
	if len(names) > few {
		summary = fmt.Sprintf("This run departs from the recipe of the ICPNet paper in the %d ways that follow.", len(names))
	} else if len(names) > 0 {
		summary = fmt.Sprintf("This run follows the recipe of the ICPNet paper, except for %s.", wordList(names))
	}
	return append([]string{summary}, sentences...)
}
