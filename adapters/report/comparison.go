package report

import (
	"cmp"
	"html/template"
	"slices"

	"github.com/percept-vision/percept/core/compare"
)

// ComparisonFiles names the files of a comparison.
type ComparisonFiles struct{ Folder, Page, Table, JSON string }

// WriteComparison replaces any files of those names.
func WriteComparison(files ComparisonFiles, comparison compare.Comparison) (err error) {
	p := comparisonPage{Comparison: comparison}
	for _, setting := range comparison.Settings {
		p.Each = append(p.Each, scores{setting})
	}
	if p.Galleries, err = galleries(p.Each); err != nil {
		return err
	}
	// The JSON comes first, since it marks the others as a comparison's.
	return save(files.Folder, nil, asJSON(files.JSON, comparison), document{files.Table, comparisonTable(comparison).encode}, asPage(files.Page, "comparison.html", p))
}

func comparisonTable(comparison compare.Comparison) table {
	t := table{header: []any{
		"setting", "backbone", "data", "size", "seeds", "measure", "level", "interval", "direction", "offset", "top",
		"accuracy", "low", "high", "deviation", "paper", "people",
	}}
	for _, s := range comparison.Settings {
		add := func(p *compare.Pooled, what []any, paper, people *float64) {
			if p != nil {
				who := []any{s.Label, s.Model.Backbone, s.Data.Name, s.Model.Size, len(p.Values)}
				t.rows = append(t.rows, slices.Concat(who, what, []any{p.Mean, p.Low, p.High, p.Deviation, paper, people}))
			}
		}
		for _, score := range s.Scores {
			var interval any = score.Interval
			if score.Direction == "" {
				interval = ""
			}
			at := func(moved float64, top int) []any {
				return []any{score.Measure, score.Level, interval, score.Direction, s.Offset + moved, top}
			}
			add(score.Accuracy, at(0, 1), score.Paper, score.People)
			add(score.Moved, at(1, 1), nil, nil)
			add(score.Top5, at(0, 5), nil, nil)
		}
		for _, control := range cmp.Or(s.Controls, &compare.Controls{}).Scores {
			for i, p := range []*compare.Pooled{control.Mean, control.Worst} {
				if control.Measure != compare.Kanizsa {
					add(p, []any{"control_" + control.Measure + []string{"", "_worst"}[i], control.Level, "", "", "", 1}, nil, nil)
				}
			}
		}
	}
	return t
}

// comparisonPage is what the comparison's template reads.
type comparisonPage struct {
	compare.Comparison
	Each      []scores
	Galleries []gallery
}

// Mean is the score over all conditions of a measure.
func (s scores) Mean(measure string) compare.Score { return s.Find(compare.Key{Measure: measure}) }

// PixelRules suits the largest model.
func (p comparisonPage) PixelRules() template.CSS {
	return pixelRules(slices.MaxFunc(p.Each, func(a, b scores) int { return a.Model.Size - b.Model.Size }).Model.Size)
}

// OwnWarnings reports whether any setting has warnings that the others lack.
func (p comparisonPage) OwnWarnings() bool {
	return slices.ContainsFunc(p.Each, func(s scores) bool { return len(s.Warnings) > 0 })
}

// Filtered reports whether any setting's masks went through the filter.
func (p comparisonPage) Filtered() bool {
	return slices.ContainsFunc(p.Each, func(s scores) bool { return s.Mean(compare.Unfiltered).Accuracy != nil })
}

// Controls is nil if no setting ran them.
func (p comparisonPage) Controls() *controlsView { return viewControls(p.Each) }

// Unshown counts the settings that the galleries leave out.
func (p comparisonPage) Unshown() int { return max(0, len(p.Each)-mostShown) }

// Conditions and MovedConditions have a column for each setting.
func (p comparisonPage) Conditions() grid      { return conditionGrid(p.Each, false) }
func (p comparisonPage) MovedConditions() grid { return conditionGrid(p.Each, true) }

// Charts has one for each setting that saw gratings.
func (p comparisonPage) Charts() (charts []chart) {
	for _, s := range p.Each {
		if len(s.conditions()) > 0 {
			charts = append(charts, s.Overview(s.Label))
		}
	}
	return charts
}

// Legend has every series of the charts.
func (p comparisonPage) Legend() (legend chart) {
	for _, c := range p.Charts() {
		legend.Chance = c.Chance
		for _, s := range c.Series {
			if !slices.ContainsFunc(legend.Series, func(other series) bool { return other.Style == s.Style }) {
				legend.Series = append(legend.Series, s)
			}
		}
	}
	return legend
}
