package report

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/results"
)

func scoresOf(run results.Run) scores { return scores{compare.Pool([]compare.Stored{{Run: run}})} }

// Models has the run's own page, and then one for each of the other weights that it scored.
func (p page) Models() []page {
	models := []page{p}
	for _, other := range p.Beside {
		models = append(models, newPage(other, ""))
	}
	return models
}

func (p page) eachModel() (each []scores) {
	for _, model := range p.Models() {
		each = append(each, model.Scores)
	}
	return each
}

// Controls is nil if they were not run.
func (p page) Controls() *controlsView { return viewControls(p.eachModel()) }

// BesideGrid has a column for each model.
func (p page) BesideGrid() grid { return conditionGrid(p.eachModel(), false) }

// BesideChart has each model's gratings as published, and people.
func (p page) BesideChart() chart {
	const title = "Accuracy on gratings, mean of the directions"
	c := p.Scores.Overview(title)
	human := slices.DeleteFunc(c.Series, func(s series) bool { return s.Style != "people" })
	c.Series = nil
	for i, s := range p.eachModel()[:min(1+len(p.Beside), mostCharted)] {
		line := s.Overview(title).Series[0]
		line.Name, line.Style = fmt.Sprintf("%s (%s, %d px)", s.Label, s.Model.Backbone, s.Model.Size), settingStyle(i)
		c.add(line)
	}
	c.Series = append(c.Series, human...)
	return c
}
