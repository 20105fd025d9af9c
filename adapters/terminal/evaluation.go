package terminal

import (
	"fmt"
	"strings"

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
	}
	p.sentences("Warning: ", e.Warnings)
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
		return fmt.Sprint("1 condition of ", pictures)
	}
	return fmt.Sprintf("%d conditions of %d", conditions, pictures)
}

// grid has a column for each direction, and a row for each interval and for each level of a series.
func (p page) grid(battery results.Gratings) {
	header := []string{"% as published / moved"}
	if battery.ReadyMade {
		header[0] = "%"
	}
	var intervals []results.Level
	for _, condition := range battery.Conditions {
		if condition.Direction == battery.Conditions[0].Direction {
			label := fmt.Sprint("I = ", condition.Interval)
			if _, variant, _ := strings.Cut(condition.Name, "_"+condition.Direction); variant != "" {
				label += strings.ReplaceAll(variant, "_", " ")
			}
			intervals = append(intervals, results.Level{Label: label})
		}
		last := &intervals[len(intervals)-1]
		if last.Conditions = append(last.Conditions, condition); len(intervals) == 1 {
			header = append(header, condition.Direction)
		}
	}
	for _, series := range append([]results.Series{{Title: header[0], Levels: intervals}}, battery.Series...) {
		header[0] = series.Title
		p.row()
		p.row(header...)
		for _, level := range series.Levels {
			cells := []string{level.Label}
			for _, condition := range level.Conditions {
				cell := fmt.Sprintf("%.1f", 100*condition.Published.Accuracy)
				if !battery.ReadyMade {
					cell += fmt.Sprintf(" / %.1f", 100*condition.Moved.Accuracy)
				}
				cells = append(cells, cell)
			}
			p.row(cells...)
		}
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

// Export prints what was written to a folder.
func (p Printer) Export(export experiment.Export, folder string) error {
	document := struct {
		Folder string `json:"folder"`
		experiment.Export
	}{folder, export}
	return p.print(document, func(words page) {
		words.row(fmt.Sprintf("%s pictures, at %d px and offset %d: %s", conditionsOf(len(export.Conditions), export.Pictures), export.Size, export.Offset, folder))
		words.kept(export.Masks)
		words.sentences("Warning: ", export.Warnings)
	})
}
