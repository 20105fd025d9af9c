package study

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
)

// probe is one thing to predict: a trial, or the mean of some.
type probe struct {
	trial
	// name is that of its decoded features.
	name    string
	samples []int
	fold    int
}

// sheet is the probes of one kind of trials.
type sheet struct {
	trials Trials
	// all and scored count in the subject's probes. Only those with features are scored.
	all, scored []int
	// shown has each scored probe's place in stimuli.
	shown, stimuli []int
}

// addProbes lists what each fold predicts, fold after fold.
func (s *Study) addProbes(sub *subject) error {
	tested := sub.tested()
	singles, err := decoding.Trials(column(sub, tested, labelOf), tested, false)
	if err != nil {
		return err
	}
	averages, repeats := make([]decoding.TestSamples, len(sub.folds)), []int{}
	for f, fold := range sub.folds {
		if averages[f], err = decoding.Trials(column(sub, fold.Test, labelOf), fold.Test, true); err != nil {
			return err
		}
		repeats = append(repeats, len(averages[f].Rows[0]))
	}
	sheets := map[Trials]*sheet{Single: {trials: Single}, Averaged: {trials: Averaged}}
	wanted := s.wantedTrials(sub, repeats, len(averages[0].Rows) < len(sub.folds[0].Test))
	for f, fold := range sub.folds {
		add := func(trials Trials, name string, samples []int) {
			if slices.Contains(wanted, trials) {
				sheets[trials].all = append(sheets[trials].all, len(sub.probes))
				sub.probes, fold.probes = append(sub.probes, probe{sub.trials[samples[0]], name, samples, f}), append(fold.probes, samples)
			}
		}
		for _, sample := range fold.Test {
			at, _ := slices.BinarySearch(tested, sample)
			add(Single, singles.Labels[at], singles.Rows[at])
		}
		for i, name := range averages[f].Labels {
			if s.config.CrossValidation.By == crossval.ByRun {
				name = fmt.Sprintf("%s_fold%02d", name, f+1)
			}
			add(Averaged, name, averages[f].Rows[i])
		}
	}
	for _, trials := range wanted {
		sheet := *sheets[trials]
		var shown []int
		for _, p := range sheet.all {
			if stimulus := sub.probes[p].stimulus; stimulus != noFeatures {
				sheet.scored, shown = append(sheet.scored, p), append(shown, stimulus)
			}
		}
		sheet.shown, sheet.stimuli = lists.Number(shown)
		sub.sheets = append(sub.sheets, sheet)
	}
	return nil
}

// wantedTrials drops averages that would be single trials again. Repeats has the number of trials
// in each fold's averages.
func (s *Study) wantedTrials(sub *subject, repeats []int, someRepeat bool) []Trials {
	wanted := slices.DeleteFunc([]Trials{Single, Averaged}, func(t Trials) bool { return !slices.Contains(s.config.Evaluation.Trials, t) })
	switch fewest, most := slices.Min(repeats), slices.Max(repeats); {
	case !slices.Contains(wanted, Averaged):
	case most == 1 && len(wanted) == 2:
		if someRepeat {
			s.note("The trials of %s are not averaged, since an average takes as many as the rarest test stimulus has, which is one.", sub.name)
		}
		return wanted[:1]
	case fewest == most:
		s.note("An average takes as many of a stimulus's first trials as the rarest test stimulus has: %d.", most)
	default:
		s.note("An average takes as many of a stimulus's first trials as the rarest stimulus of its fold has: %d to %d.", fewest, most)
	}
	return wanted
}
