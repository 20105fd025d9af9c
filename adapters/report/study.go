package report

import (
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/study"
)

// WriteStudy is Write for a decoding study.
func WriteStudy(folder string, found study.Results, config string) error {
	return save(folder, studyTables(found), asPage(PageFile, "study.html", newStudyPage(found, config)), asJSON(ResultsFile, found))
}

func studyTables(found study.Results) []table {
	scores := table{file: "scores.csv", header: []any{
		"subject", "area", "layer", "trials", "predictor", "measure", "samples", "stimuli", "value", "low", "high", "lead", "lead_low", "lead_high",
	}}
	for _, s := range found.Scores {
		scores.rows = append(scores.rows, slices.Concat(
			[]any{s.Subject, s.Area, s.Layer, s.Trials, s.Predictor, s.Measure, s.Samples, s.Stimuli}, estimateCells(s.Value), estimateCells(s.Lead)))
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
