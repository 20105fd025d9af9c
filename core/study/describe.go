package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/lists"
)

func (s *Study) warn(format string, args ...any) {
	s.found.Warnings = append(s.found.Warnings, fmt.Sprintf(format, args...))
}

func (s *Study) note(format string, args ...any) {
	s.found.Notes = lists.AppendNew(s.found.Notes, fmt.Sprintf(format, args...))
}

// fewStimuli is the number below which intervals are too wide to rank two methods.
const fewStimuli = 20

// describe notes all that is known before any fit.
func (s *Study) describe() {
	c := s.config
	design := Design{
		Name: c.Name, Credit: c.Data.Credit, Decoder: c.Decoder.Name, Options: c.Decoder.Options,
		CrossValidated: c.crossValidates(), Areas: c.areaNames(), Layers: s.layers,
	}
	fewest, unscored := fewStimuli, 0
	for _, sub := range s.subjects {
		tested := sub.tested()
		size := SubjectSize{Name: sub.name, Training: sub.size(lists.Sequence(sub.training)), Test: sub.size(tested), Folds: len(sub.folds)}
		size.Unscored = len(tested) - size.Test.Samples
		for _, area := range sub.brain.areas {
			size.Voxels = append(size.Voxels, len(area))
		}
		design.Subjects = append(design.Subjects, size)
		fewest, unscored = min(fewest, size.Test.Stimuli), unscored+size.Unscored
	}
	s.found.Design = design

	if fewest < fewStimuli {
		s.warn("Only %d stimuli are tested, which decide little: a small difference between methods or areas may be chance.", fewest)
	}
	if unscored > 0 {
		s.warn("%d test samples have no true features. They are decoded, and left out of every score.", unscored)
	}
	s.noteUnusedParts("training", c.Training)
	s.noteUnusedParts("test", c.Test)
	if c.crossValidates() {
		s.note("There is no separate test data, so each %s is held out once, in one of at most %d folds. Holding samples out moves the training mean away from them, "+
			"so a predictor that knows nothing tends to score below chance: compare with the baselines.", c.CrossValidation.By, c.CrossValidation.Folds)
	}
	if len(c.Tuning.Grid) > 0 {
		s.note("Each decoder's options are chosen from %d candidates, by squared error in at most %d folds of its own training data, each of which keeps a %s whole. They look at up to %d of a layer's units.",
			len(s.candidates), c.Tuning.Folds, c.Tuning.By, crossval.MostTunedUnits)
	}
	pooled := ""
	if c.Evaluation.Shuffles > 1 {
		pooled = fmt.Sprintf(" The scores are means over %d shuffles.", c.Evaluation.Shuffles)
	}
	s.note("For shuffled labels the training stimuli swap their features at random, and the decoder is fitted again with the same options.%s", pooled)
}

func (s *Study) noteUnusedParts(section string, parts []Part) {
	for i, part := range parts {
		if !slices.ContainsFunc(s.config.Subjects, part.serves) {
			s.note("Part %d of the %s data is for none of these subjects, and is not used.", i+1, section)
		}
	}
}

// edgeChoices warns of a grid that may be too narrow.
func (r Results) edgeChoices() []string {
	var edges []string
	count := 0
	for _, choice := range r.Choices {
		own := choice.AtEdge()
		edges, count = append(edges, own...), count+min(1, len(own))
	}
	if 2*count <= len(r.Choices) {
		return nil
	}
	return []string{fmt.Sprintf("%d of %d choices lie at the edge of the tuning grid (%s), so a wider grid may do better.",
		count, len(r.Choices), strings.Join(lists.Distinct(edges), ", "))}
}
