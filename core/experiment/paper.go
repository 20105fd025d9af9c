package experiment

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/core/wording"
	"github.com/percept-vision/percept/ports"
)

// paperRecipe is how the paper's authors trained one of their models, by their paper, code and logs.
func paperRecipe(data, backbone string, model paper.Model) recipe {
	const weightDecay = 1e-3
	r := recipe{data: paper.MNIST, test: allPictures, Config: Config{
		Data:     DataConfig{Mean: []float64{0.1307}, Deviation: []float64{0.3081}},
		Backbone: Plugin{Name: backbone, Options: ports.Options{"width": paper.Width, "size": stimuli.PublishedSize}},
		Losses:   map[string]LossConfig{CrossEntropy: {Weight: 1}},
		Training: train.Settings{
			Epochs: paper.Epochs, Batch: 40, Flip: true, Select: results.OnTest,
			Optimizer: descent.Optimizer{Name: descent.SGD, Rate: 1e-2, Momentum: 0.9, WeightDecay: weightDecay},
			Schedule:  train.Schedule{Name: train.StepDown, Milestones: []int{20, 50, 80}, Factor: 0.1},
		},
	}}
	if data == paper.Fashion {
		r.data, r.Data = paper.Fashion, DataConfig{Mean: []float64{0.2910}, Deviation: []float64{0.3126}}
	}
	adamW := func(rate, finalRate float64) {
		r.Training.Optimizer = descent.Optimizer{Name: descent.AdamW, Rate: rate, Momentum: 0.9, Beta2: 0.999, Epsilon: 1e-8, WeightDecay: weightDecay}
		r.Training.Schedule = train.Schedule{Name: train.Cosine, FinalRate: finalRate}
	}
	switch backbone {
	case "convnext_base":
		adamW(1e-3, 1e-6)
	case "mambaout_base":
		adamW(4e-4, 4e-7)
		r.Training.Batch = 60
	case paper.ICPNet:
		r.Training.Optimizer.Rate, r.Backbone.Options["dropout"] = 1e-3, 0.2
		for i, name := range paper.Switches {
			r.Backbone.Options[name] = i < model.Modules
		}
	}
	if model.Gamma > 0 {
		r.Losses[hed] = LossConfig{Weight: model.Gamma, Options: ports.Options{"eta": 0.2, "balance": 1}}
		r.Teacher = Plugin{Name: "LVP-Net"}
	}
	return r
}

// inPaper gives the paper's name for the data, or nothing if it is neither of the paper's sets.
func (d Data) inPaper() string {
	switch {
	case d.MNIST:
		return paper.MNIST
	case d.Fashion:
		return paper.Fashion
	}
	return ""
}

func (l Lab) compareWithPaper(ctx context.Context, s *setup) (err error) {
	s.notes, err = l.paperNotes(ctx, s.recipe(), s.data.inPaper())
	return err
}

func (l Lab) paperNotes(ctx context.Context, ours recipe, data string) (notes []string, err error) {
	backbone := ours.Backbone
	model := paper.Identify(data, backbone.Name, backbone.Options, ours.LossWeights())
	if model.Name == "" {
		return []string{fmt.Sprintf("The ICPNet paper has no %s, so none of its recipes or scores is set beside this run.", wordPlugin(backbone.Name, backbone.Options))}, nil
	}
	theirs := paperRecipe(data, backbone.Name, model)
	// An option that the paper's recipe does not name stands at its default there.
	if theirs.Backbone.Options, err = l.Plugins.Resolve(ctx, ports.KindBackbone, backbone.Name, theirs.Backbone.Options); err != nil {
		return nil, err
	}
	ours.Backbone.Options = maps.Clone(backbone.Options)
	// The options that agree would hide those that do not.
	for name, value := range backbone.Options {
		if fmt.Sprint(value) == fmt.Sprint(theirs.Backbone.Options[name]) {
			delete(ours.Backbone.Options, name)
			delete(theirs.Backbone.Options, name)
		}
	}
	return departures(ours, theirs, model.Name), nil
}

// departures gives one sentence that names the differences, and then one for each.
func departures(ours, published recipe, model string) []string {
	var names, sentences []string
	theirs := published.all()
	for i, setting := range ours.all() {
		if setting.Value != theirs[i].Value {
			names = append(names, "the "+strings.ToLower(setting.Name))
			sentences = append(sentences, fmt.Sprintf("%s: %s. The paper has %s.", setting.Name, setting.Value, theirs[i].Value))
		}
	}
	const few = 3
	summary := fmt.Sprintf("This run follows the ICPNet paper's recipe for %s.", model)
	if len(names) > few {
		summary = fmt.Sprintf("This run departs in %d ways from the ICPNet paper's recipe for %s.", len(names), model)
	} else if len(names) > 0 {
		summary = fmt.Sprintf("This run follows the ICPNet paper's recipe for %s, except for %s.", model, wording.List(names))
	}
	return append([]string{summary}, sentences...)
}
