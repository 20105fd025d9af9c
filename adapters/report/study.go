package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// WriteStudy is Write for a decoding study.
func WriteStudy(folder string, found study.Results, config string) error {
	for _, t := range studyTables(found) {
		if err := save(folder, t.file, t.encode); err != nil {
			return err
		}
	}
	if err := save(folder, PageFile, render("study.html", newStudyPage(found, config))); err != nil {
		return err
	}
	return save(folder, ResultsFile, asJSON(found))
}

func studyTables(found study.Results) []table {
	scores := table{file: "scores.csv", header: []any{
		"subject", "area", "layer", "trials", "predictor", "measure", "samples", "stimuli", "value", "low", "high", "lead", "lead_low", "lead_high",
	}}
	for _, s := range found.Scores {
		scores.rows = append(scores.rows, slices.Concat(
			[]any{s.Subject, s.Area, s.Layer, s.Trials, s.Predictor, s.Measure, s.Samples, s.Stimuli}, cellsOrBlanks(s.Value), cellsOrBlanks(s.Lead)))
	}
	if len(found.Choices) == 0 {
		return []table{scores}
	}
	names := slices.Sorted(maps.Keys(found.Choices[0].Chosen))
	tuning := table{file: "tuning.csv", header: []any{"subject", "area", "layer", "fold", "explained", "chosen"}}
	for _, name := range names {
		tuning.header = append(tuning.header, "option_"+name)
	}
	for _, choice := range found.Choices {
		for _, candidate := range choice.Candidates {
			row := []any{choice.Subject, choice.Area, choice.Layer, choice.Fold, candidate.Explained, maps.Equal(candidate.Options, choice.Chosen)}
			for _, name := range names {
				row = append(row, candidate.Options[name])
			}
			tuning.rows = append(tuning.rows, row)
		}
	}
	return []table{scores, tuning}
}

func cellsOrBlanks(e *results.Estimate) []any {
	if e == nil {
		return []any{"", "", ""}
	}
	return []any{e.Mean, e.Low, e.High}
}

func capitalise(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

// Worded gives options as in "alpha 100, voxels 500".
func (studyPage) Worded(options ports.Options) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		words = append(words, fmt.Sprint(name, " ", options[name]))
	}
	return strings.Join(words, ", ")
}
