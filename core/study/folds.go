package study

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// fold is one division into training and test samples. Separate test data makes just one.
type fold struct {
	crossval.Fold
	// learnt lists the training stimuli, and stimuli has each training sample's place in it.
	learnt, stimuli []int
	// classes has the training stimuli of each.
	classes map[string][]int
	// inner is for tuning, and counts in the training samples.
	inner []crossval.Fold
	// probes has the samples that are averaged into each of its probes.
	probes [][]int
}

// divide gives a subject its folds and probes.
func (s *Study) divide(sub *subject) (err error) {
	all := lists.Sequence(len(sub.trials))
	divisions := []crossval.Fold{{Training: all[:sub.training], Test: all[sub.training:]}}
	if s.config.crossValidates() {
		if divisions, err = sub.deal(all, s.config.CrossValidation, s.config.Seed); err != nil {
			return err
		}
	}
	for _, division := range divisions {
		f := &fold{Fold: division, classes: sub.classesOf(division.Training)}
		if f.stimuli, f.learnt = lists.Number(column(sub, f.Training, stimulusOf)); len(f.learnt) < 2 {
			return ports.BadInput("a decoder needs 2 or more stimuli with different features to learn from, and would have %d", len(f.learnt))
		}
		if tuning := s.config.Tuning; len(tuning.Grid) > 0 {
			if f.inner, err = sub.deal(f.Training, Folding{tuning.Folds, tuning.By}, s.config.Seed); err != nil {
				return fmt.Errorf("tuning: %w", err)
			}
		}
		sub.folds = append(sub.folds, f)
	}
	if stimuli := sub.size(sub.tested()).Stimuli; stimuli < 2 {
		return ports.BadInput("the scores need 2 or more test stimuli with different features, and there are %d", stimuli)
	}
	if err := sub.checkTestLabels(); err != nil {
		return err
	}
	switch shared, example := sub.overlap(); {
	case shared > 0 && !s.config.Evaluation.AllowOverlap:
		return ports.BadInput("a stimulus is in both the training and the test data, which would flatter the decoder: %s (%d of the test samples are like this).\n"+
			"If that is meant, set evaluation.allow_overlap to true", example, shared)
	case shared > 0:
		s.warn("%d of the test samples of %s show a stimulus that the decoder was trained on, so the scores do not show that it generalises to new stimuli.", shared, sub.name)
	}
	return s.addProbes(sub)
}

func (s *subject) deal(samples []int, folding Folding, seed uint64) ([]crossval.Fold, error) {
	if folding.By == crossval.ByRun {
		return crossval.Folds(column(s, samples, func(t trial) run { return t.run }), folding.Folds, seed)
	}
	return crossval.Folds(column(s, samples, stimulusOf), folding.Folds, seed)
}

// tested lists the samples that some fold tests.
func (s *subject) tested() (samples []int) {
	for _, fold := range s.folds {
		samples = append(samples, fold.Test...)
	}
	slices.Sort(samples)
	return samples
}

// checkTestLabels refuses a label for two stimuli, whose trials would be averaged and stored as one's.
func (s *subject) checkTestLabels() error {
	first := map[string]int{}
	for _, sample := range s.tested() {
		t := s.trials[sample]
		if earlier, seen := first[t.label]; !seen {
			first[t.label] = sample
		} else if s.trials[earlier].stimulus != t.stimulus {
			return ports.BadInput("%s and %s both have the label %q, but different features. A label names one stimulus; a class of stimuli goes under classes",
				s.brain.place(earlier), s.brain.place(sample), t.label)
		}
	}
	return nil
}

// overlap counts the test samples whose label or features are among their fold's training samples.
func (s *subject) overlap() (shared int, example string) {
	for _, fold := range s.folds {
		byLabel, byFeatures := map[string]int{}, map[int]int{}
		for _, sample := range slices.Backward(fold.Training) {
			t := s.trials[sample]
			if byFeatures[t.stimulus] = sample; t.isNamed {
				byLabel[t.label] = sample
			}
		}
		for _, sample := range fold.Test {
			t := s.trials[sample]
			twin, found := byLabel[t.label]
			how := fmt.Sprintf("the label %q", t.label)
			if !found || !t.isNamed {
				twin, found = byFeatures[t.stimulus]
				how = "equal features"
			}
			if !found {
				continue
			}
			if shared++; shared == 1 {
				example = fmt.Sprintf("%s and %s have %s", s.brain.place(sample), s.brain.place(twin), how)
			}
		}
	}
	return shared, example
}

// size counts those of some samples that have features.
func (s *subject) size(samples []int) Size {
	shown := slices.DeleteFunc(column(s, samples, stimulusOf), func(stimulus int) bool { return stimulus == noFeatures })
	_, distinct := lists.Number(shown)
	return Size{Samples: len(shown), Stimuli: len(distinct)}
}
