package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/core/wording"
	"github.com/percept-vision/percept/ports"
)

// recipe words an experiment. Two that differ in a way that matters are worded differently, so
// comparing the words finds the departures from the paper.
type recipe struct {
	Config
	data, test string
}

func (s *setup) recipe() recipe {
	r := recipe{Config: s.config, data: s.data.Name, test: s.wordTest()}
	if !s.data.published() {
		r.data = fmt.Sprintf("the folder %q", s.data.Name)
	}
	if used := s.session.Data.Len() + length(s.validation); used < s.data.Train.Len() {
		r.data = fmt.Sprintf("%d pictures of %s", used, r.data)
	}
	if !s.session.LearnsEdges() {
		r.Teacher = Plugin{}
	}
	return r
}

func (s *setup) wordTest() string {
	words := allPictures
	if s.test.Len() < s.data.Test.Len() {
		words = fmt.Sprint(s.test.Len())
	}
	if drawn := s.drawn(); drawn == 0 {
		words += ", with no gratings"
	} else if drawn < s.test.Len() {
		words += fmt.Sprintf(", with %d in each grating condition", drawn)
	}
	return words
}

var noTeacher = results.Setting{Name: "Teacher", Value: wordPlugin("", nil)}

const allPictures = "all"

// drawn counts the pictures in each grating condition.
func (s *setup) drawn() int {
	if !s.config.Evaluation.Gratings {
		return 0
	}
	return subset.First(s.test, s.config.Evaluation.PerCondition).Len()
}

func (r recipe) all() []results.Setting {
	return slices.Concat(
		[]results.Setting{{Name: "Backbone", Value: wordPlugin(r.Backbone.Name, r.Backbone.Options)}, {Name: "Training data", Value: r.data}},
		r.training(),
		[]results.Setting{{Name: "Test pictures", Value: r.test}},
	)
}

func (r recipe) training() []results.Setting {
	var losses []string
	for _, name := range weighted(r.Losses) {
		losses = append(losses, fmt.Sprintf("%g × %s", r.Losses[name].Weight, wordPlugin(name, r.Losses[name].Options)))
	}
	flips := map[bool]string{false: "none", true: "half of the pictures"}
	choices := map[results.Selection]string{
		results.OnValidation: fmt.Sprintf("the best on a validation split, %.3g%% of the training pictures, which is held out of training", 100*r.Training.Validation),
		results.OnTest:       "the best on the clean test pictures",
		results.Last:         "the last",
	}
	return []results.Setting{
		{Name: "Standardisation", Value: fmt.Sprintf("mean %s and deviation %s", wordChannels(r.Data.Mean), wordChannels(r.Data.Deviation))},
		{Name: "Flips", Value: flips[r.Training.Flip]},
		{Name: "Losses", Value: strings.Join(losses, " + ")},
		{Name: noTeacher.Name, Value: wordPlugin(r.Teacher.Name, r.Teacher.Options)},
		{Name: "Epochs", Value: fmt.Sprint(r.Training.Epochs)},
		{Name: "Batch", Value: fmt.Sprint(r.Training.Batch)},
		{Name: "Optimiser", Value: wordOptimizer(r.Training.Optimizer)},
		{Name: "Schedule", Value: wordSchedule(r.Training.Schedule)},
		{Name: "Choice of epoch", Value: choices[r.Training.Select]},
	}
}

func wordPlugin(name string, options ports.Options) string {
	if name == "" {
		return "none"
	}
	if len(options) == 0 {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, wording.Options(options))
}

func wordChannels(values []float64) string {
	if slices.Min(values) == slices.Max(values) {
		return fmt.Sprint(values[0])
	}
	return fmt.Sprint(values)
}

func wordOptimizer(o descent.Optimizer) string {
	if o.Name == descent.SGD {
		return fmt.Sprintf("SGD (rate %g, momentum %g, weight decay %g)", o.Rate, o.Momentum, o.WeightDecay)
	}
	return fmt.Sprintf("AdamW (rate %g, betas %g and %g, epsilon %g, weight decay %g)", o.Rate, o.Momentum, o.Beta2, o.Epsilon, o.WeightDecay)
}

func wordSchedule(s train.Schedule) string {
	switch s.Name {
	case train.StepDown:
		var epochs []string
		for _, milestone := range slices.Sorted(slices.Values(s.Milestones)) {
			epochs = append(epochs, fmt.Sprint(milestone))
		}
		return fmt.Sprintf("rate × %g after %s epochs", s.Factor, wording.List(epochs))
	case train.Cosine:
		return fmt.Sprintf("cosine to %g", s.FinalRate)
	case train.OneCycle:
		return fmt.Sprintf("one cycle, rising for %.3g%% of the steps", 100*s.Warmup)
	}
	return "constant rate"
}
