package report

import (
	"html/template"

	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/study"
)

// studyPage is what a decoding study's template reads.
type studyPage struct {
	study.Results
	Config string
	// Trials and Predictors are those that have scores.
	Trials     []study.Trials
	Predictors []study.Predictor
	scores     map[scoreKey]*study.Score
}

type scoreKey struct {
	study.Cell
	study.Trials
	study.Predictor
	fidelity.Measure
}

func newStudyPage(found study.Results, config string) studyPage {
	p := studyPage{Results: found, Config: config, scores: map[scoreKey]*study.Score{}}
	for _, s := range found.Scores {
		p.scores[scoreKey{s.Cell, s.Trials, s.Predictor, s.Measure}] = &s
		p.Trials, p.Predictors = lists.AppendNew(p.Trials, s.Trials), lists.AppendNew(p.Predictors, s.Predictor)
	}
	return p
}

// PixelRules is empty: a gallery's pictures have one width, whatever their size.
func (studyPage) PixelRules() template.CSS { return "" }

// Measures are the columns of the tables.
func (studyPage) Measures() []fidelity.Measure { return fidelity.Measures() }

// Title starts a predictor's or a measure's words with a capital.
func (studyPage) Title(named interface{ Words() string }) string { return capitalise(named.Words()) }

// IsSingle reports whether there is just one decoder.
func (p studyPage) IsSingle() bool { return len(p.Subjects)*len(p.Areas)*len(p.Layers) == 1 }

// studyRow has one predictor's score in each measure.
type studyRow struct {
	Predictor study.Predictor
	Scores    []study.Score
}

// studyGroup has the rows of one decoder.
type studyGroup struct {
	study.Cell
	Rows []studyRow
}

// Groups is the table of one layer.
func (p studyPage) Groups(layer string, trials study.Trials) (groups []studyGroup) {
	for _, subject := range p.Subjects {
		for _, area := range p.Areas {
			group := studyGroup{Cell: study.Cell{Subject: subject.Name, Area: area, Layer: layer}}
			for _, predictor := range p.Predictors {
				row := studyRow{Predictor: predictor}
				for _, measure := range p.Measures() {
					if s := p.scores[scoreKey{group.Cell, trials, predictor, measure}]; s != nil {
						row.Scores = append(row.Scores, *s)
					}
				}
				if row.Scores != nil {
					group.Rows = append(group.Rows, row)
				}
			}
			if group.Rows != nil {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// Headline has the first decoder's main measures, each with the baselines after it.
func (p studyPage) Headline() (columns [][]study.Score) {
	rows := p.Groups(p.Layers[0].Name, p.Trials[0])[0].Rows
	for m, measure := range p.Measures() {
		if measure == fidelity.StandardPattern {
			continue
		}
		var column []study.Score
		for _, row := range rows {
			column = append(column, row.Scores[m])
		}
		columns = append(columns, column)
	}
	return columns
}
