package study

import (
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// reference is what the training features alone say of each probe, for some units.
type reference struct {
	scales []fidelity.Scale
	// means has the predictions of TrainingMean and ClassMean.
	means map[Predictor]ports.Array
}

// meanBaselines are those that read no brain data.
func (c Config) meanBaselines() []Predictor {
	if c.Training[0].Classes == "" {
		return []Predictor{TrainingMean}
	}
	return []Predictor{TrainingMean, ClassMean}
}

// refer takes every stimulus's values. A class that a fold has not learnt gets the training mean.
func (r *subjectRun) refer(targets ports.Array) reference {
	type key struct {
		fold  int
		class string
	}
	scales, classMeans := make([]fidelity.Scale, len(r.sub.folds)), map[key][]float32{}
	for f, fold := range r.sub.folds {
		scales[f].Mean, scales[f].Deviation = crossval.Moments(crossval.Rows(targets, fold.learnt))
		for class, stimuli := range fold.classes {
			classMeans[key{f, class}], _ = crossval.Moments(crossval.Rows(targets, stimuli))
		}
	}
	ref := reference{means: map[Predictor]ports.Array{}}
	for _, p := range r.sub.probes {
		ref.scales = append(ref.scales, scales[p.fold])
	}
	for _, baseline := range r.config.meanBaselines() {
		rows := make([][]float32, len(r.sub.probes))
		for i, p := range r.sub.probes {
			if rows[i] = classMeans[key{p.fold, p.class}]; baseline == TrainingMean || rows[i] == nil {
				rows[i] = scales[p.fold].Mean
			}
		}
		ref.means[baseline] = ports.Array{Shape: []int{len(rows), targets.Shape[1]}, Values: slices.Concat(rows...)}
	}
	return ref
}

// classesOf lists the stimuli of each class among some samples.
func (s *subject) classesOf(samples []int) map[string][]int {
	classes := map[string][]int{}
	for _, sample := range samples {
		if t := s.trials[sample]; t.class != "" {
			classes[t.class] = append(classes[t.class], t.stimulus)
		}
	}
	for class, stimuli := range classes {
		_, classes[class] = lists.Number(stimuli)
	}
	return classes
}
