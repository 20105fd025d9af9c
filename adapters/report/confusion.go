package report

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/results"
)

// With more classes than mostClasses, the page lists the commonest mistakes in place of a matrix.
const mostClasses, mostMistakes = 32, 15

type confusion struct {
	Title, form string
	cells       results.Confusion
	Classes     []string
	Rows        [][]confusionCell
	Mistakes    []confusionCell
}

type confusionCell struct {
	results.Cell
	// Share is of the true class's stimuli.
	Share float64
}

// Percent never shows a cell that has stimuli as 0.
func (c confusionCell) Percent() string {
	if c.Share <= 0.005 {
		return "<1"
	}
	return fmt.Sprintf("%.0f", 100*c.Share)
}

func confusions(run results.Run) []confusion {
	all := []confusion{{Title: "Clean pictures", form: results.AsItIs, cells: run.Confusion}}
	if g := run.Gratings; g != nil {
		all = append(all,
			confusion{Title: map[bool]string{false: "Gratings as published", true: "Ready-made gratings"}[g.ReadyMade], form: results.AsPublished, cells: g.Confusion},
			confusion{Title: "Moved by one pixel", form: results.AsMoved, cells: g.MovedConfusion})
	}
	return slices.DeleteFunc(all, func(c confusion) bool { return len(c.cells) == 0 })
}

// Confusions has one for each form in which the pictures were shown.
func (p page) Confusions() []confusion {
	all := confusions(p.Run)
	for i := range all {
		all[i].fill(p.Data.Classes)
	}
	return all
}

func (c *confusion) fill(classes []string) {
	c.Classes = classes
	totals := make([]float64, len(classes))
	for _, cell := range c.cells {
		totals[cell.Truth] += float64(cell.Count)
	}
	if len(classes) <= mostClasses {
		for range classes {
			c.Rows = append(c.Rows, make([]confusionCell, len(classes)))
		}
	}
	for _, cell := range c.cells {
		shown := confusionCell{cell, float64(cell.Count) / totals[cell.Truth]}
		if c.Rows != nil {
			c.Rows[cell.Truth][cell.Answer] = shown
		} else if cell.Truth != cell.Answer {
			c.Mistakes = append(c.Mistakes, shown)
		}
	}
	slices.SortStableFunc(c.Mistakes, func(a, b confusionCell) int { return b.Count - a.Count })
	c.Mistakes = c.Mistakes[:min(len(c.Mistakes), mostMistakes)]
}
