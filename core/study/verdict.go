package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/wording"
)

// namedCases is the most that one sentence lists.
const namedCases = 8

// verdicts says, for each baseline, where the decoder does not beat it.
func (r Results) verdicts() (sentences []string) {
	for _, baseline := range Predictors()[1:] {
		var cases int
		var hopeless []string
		failures := map[fidelity.Measure]int{}
		for scores := range slices.Chunk(r.Scores, len(fidelity.Measures())) {
			if scores[0].Predictor != baseline {
				continue
			}
			cases++
			for _, s := range scores {
				if s.Unbeaten() {
					failures[s.Measure]++
				}
			}
			if s := scores[0]; !slices.ContainsFunc(scores, func(s Score) bool { return s.Lead != nil && !s.Unbeaten() }) {
				hopeless = append(hopeless, fmt.Sprintf("%s %s %s (%s trials)", s.Subject, s.Area, s.Layer, s.Trials))
			}
		}
		if len(failures)+len(hopeless) > 0 {
			sentences = append(sentences, verdict(baseline, cases, failures, hopeless))
		}
	}
	return sentences
}

// verdict takes the number of cases that fail in each measure, and names those that fail in all.
func verdict(baseline Predictor, cases int, failures map[fidelity.Measure]int, hopeless []string) string {
	var measures []string
	for _, measure := range fidelity.Measures() {
		if count := failures[measure]; count > 0 && cases == 1 {
			measures = append(measures, measure.Words())
		} else if count > 0 {
			measures = append(measures, fmt.Sprintf("%s (%d of %d cases)", measure.Words(), count, cases))
		}
	}
	if len(hopeless) == cases {
		measures, hopeless = []string{"any measure"}, nil
	}
	sentence := fmt.Sprintf("The decoder does not beat %s in %s: the 95%% interval of its lead does not lie above 0.", baseline.Words(), strings.Join(measures, " or "))
	if len(hopeless) > 0 {
		sentence += " It leads in no measure at all for " + strings.Join(wording.AtMost(hopeless, namedCases), ", ") + "."
	}
	return sentence
}
