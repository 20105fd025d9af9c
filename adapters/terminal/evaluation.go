package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
)

// Evaluation prints a model's scores.
func (p Printer) Evaluation(evaluation experiment.Evaluation) error {
	return p.print(evaluation, func(words page) { words.evaluation(evaluation) })
}

func (p page) evaluation(e experiment.Evaluation) {
	if !e.GratingsOnly {
		p.estimate("Clean pictures", e.Estimate(), fmt.Sprintf("%d of %d", e.Correct, e.Total))
	}
	if battery := e.Gratings; battery != nil {
		p.means(*battery, "")
		if battery.Unfiltered != nil {
			p.means(*battery.Unfiltered, ", without the filter")
		}
		p.grid(*battery)
		p.kept(battery.Masks)
		if battery.Controls != nil {
			p.controls(*battery.Controls)
		}
	}
	p.warnings(e.Warnings)
}

func (p page) estimate(title string, estimate results.Estimate, counted string) {
	words := func(e results.Estimate) string {
		return fmt.Sprintf("%.2f%% (95%% interval %.2f to %.2f)", 100*e.Mean, 100*e.Low, 100*e.High)
	}
	cells := []string{title, words(estimate)}
	if estimate.Top5 != nil {
		cells = append(cells, "top-5 "+words(*estimate.Top5))
	}
	p.row(append(cells, counted)...)
}

func (p page) means(battery results.Gratings, suffix string) {
	counted := conditionsOf(len(battery.Conditions), battery.Pictures)
	if battery.ReadyMade {
		p.estimate("Ready-made gratings", battery.Published, counted)
		return
	}
	p.estimate("Gratings as published"+suffix, battery.Published, counted)
	p.estimate("Moved by one pixel"+suffix, battery.Moved, "")
}

func conditionsOf(conditions, pictures int) string {
	if conditions == 1 {
		return fmt.Sprintf("1 condition of %d pictures", pictures)
	}
	return fmt.Sprintf("%d conditions of %d pictures", conditions, pictures)
}

// grid has a column for each direction, and a row for each interval and for each level of a series.
func (p page) grid(battery results.Gratings) {
	title := "% as published / moved"
	if battery.ReadyMade {
		title = "%"
	}
	cell := func(row string, condition results.Condition) gridCell {
		text := fmt.Sprintf("%.1f", 100*condition.Published.Accuracy)
		if !battery.ReadyMade {
			text += fmt.Sprintf(" / %.1f", 100*condition.Moved.Accuracy)
		}
		return gridCell{row, condition.Direction, text}
	}
	var cells []gridCell
	for _, condition := range battery.Conditions {
		cells = append(cells, cell(fmt.Sprint("I = ", condition.Interval), condition))
	}
	p.crossed(title, cells)
	for _, series := range battery.Series {
		cells = nil
		for _, level := range series.Levels {
			for _, condition := range level.Conditions {
				cells = append(cells, cell(level.Label, condition))
			}
		}
		p.crossed(series.Title, cells)
	}
}

// kept leaves a long list of classes to the JSON.
func (p page) kept(masks *results.Masks) {
	const mostClasses = 20
	if masks == nil || len(masks.Classes) > mostClasses {
		return
	}
	p.row()
	p.row("Class", "Pictures kept")
	for _, class := range masks.Classes {
		p.row(class.Class, fmt.Sprintf("%d of %d", class.Kept, class.Total))
	}
}
