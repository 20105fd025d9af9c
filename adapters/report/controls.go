package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/results"
)

// controlsView sets side by side the settings that ran the controls.
type controlsView struct{ Each []scores }

// viewControls is nil if none did.
func viewControls(settings []scores) *controlsView {
	if settings = slices.DeleteFunc(slices.Clone(settings), func(s scores) bool { return s.Controls == nil }); len(settings) == 0 {
		return nil
	}
	return &controlsView{settings}
}

// firstControls has the names and levels, which all seeds share.
func (s scores) firstControls() results.Controls {
	for _, stored := range s.Runs {
		if g := stored.Run.Gratings; g != nil && g.Controls != nil {
			return *g.Controls
		}
	}
	return results.Controls{}
}

// Has reports whether any setting has a measure.
func (v controlsView) Has(measure string) bool { return len(v.Table(measure, "").Rows) > 0 }

// controlTable has a row for each level of a measure, and a cell for each setting.
type controlTable struct {
	Title  string
	Labels []string
	Rows   []controlRow
}

type controlRow struct {
	Level string
	Cells []compare.Control
}

// Table gives one measure in numbers.
func (v controlsView) Table(measure, title string) controlTable {
	t, met := controlTable{Title: title}, map[string]bool{}
	for _, s := range v.Each {
		t.Labels = append(t.Labels, s.Label)
		for _, score := range s.Controls.Scores {
			if score.Measure != measure || met[score.Level] {
				continue
			}
			met[score.Level] = true
			row := controlRow{Level: cmp.Or(score.Level, "All")}
			for _, other := range v.Each {
				row.Cells = append(row.Cells, other.Controls.Find(measure, score.Level))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// sweepMap is one run's accuracy in each condition at each offset.
type sweepMap struct {
	Label      string
	Offsets    int
	Conditions []results.Sweep
}

// SweepMaps has one for each setting of a single seed. Seeds would hide each other's weak offsets.
func (v controlsView) SweepMaps() (maps []sweepMap) {
	for _, s := range v.Each {
		if o := s.firstControls().Offsets; o != nil && len(s.Runs) == 1 {
			m := sweepMap{Label: s.Label, Conditions: o.Conditions}
			for _, sweep := range o.Conditions {
				m.Offsets = max(m.Offsets, len(sweep.Scores))
			}
			maps = append(maps, m)
		}
	}
	return maps
}

// curveSet is some curves, as charts and in numbers.
type curveSet struct {
	Charts []chart
	Tables []controlTable
}

// Factors and Weakening are nil if no setting has those curves.
func (v controlsView) Factors() *curveSet { return v.curveSet(results.Controls.Factors) }
func (v controlsView) Weakening() *curveSet {
	return v.curveSet(func(c results.Controls) []results.Curve { return c.Weakening })
}

func (v controlsView) curveSet(of func(results.Controls) []results.Curve) *curveSet {
	for _, s := range v.Each {
		var set curveSet
		for _, curve := range of(s.firstControls()) {
			set.Charts, set.Tables = append(set.Charts, v.chart(curve)), append(set.Tables, v.Table(curve.Name, curve.Title))
		}
		if len(set.Charts) > 0 {
			return &set
		}
	}
	return nil
}

// mostCharted is how many settings have a colour and a mark of their own in the page.
const mostCharted = 6

func settingStyle(index int) string { return fmt.Sprint("setting", index) }

// Uncharted counts the settings that only the tables have.
func (v controlsView) Uncharted() int { return max(0, len(v.Each)-mostCharted) }

// chart has each setting's mean or, for a lone setting, its worst direction too.
func (v controlsView) chart(curve results.Curve) chart {
	c := chart{Title: curve.Title, X: curveAxis(curve), Y: accuracyAxis(), Chance: v.Each[0].chance()}
	add := func(s scores, name, style string, read func(compare.Control) *compare.Pooled) {
		line := series{Name: name, Style: style, Joined: true, Marked: true}
		for _, p := range curve.Points {
			if score := read(s.Controls.Find(curve.Name, p.Label)); score != nil {
				line.Points = append(line.Points, point{p.Value, score.Mean, score.Low, score.High})
			}
		}
		c.add(line)
	}
	mean := func(c compare.Control) *compare.Pooled { return c.Mean }
	if len(v.Each) == 1 {
		add(v.Each[0], "Mean of the directions", "published", mean)
		if len(curve.Points) > 0 && len(curve.Points[0].Conditions) > 1 {
			add(v.Each[0], "Worst direction", "moved", func(c compare.Control) *compare.Pooled { return c.Worst })
		}
		return c
	}
	for i, s := range v.Each[:min(len(v.Each), mostCharted)] {
		add(s, s.Label, settingStyle(i), mean)
	}
	return c
}

// curveAxis labels as many points as fit.
func curveAxis(curve results.Curve) axis {
	const mostTicks = 7
	x := axis{Title: curve.Factor, to: 1}
	if count := len(curve.Points); count > 1 {
		first, last := curve.Points[0].Value, curve.Points[count-1].Value
		x.from, x.to = first-(last-first)/12, last+(last-first)/12
		for i := 0; i < count; i += (count + mostTicks - 1) / mostTicks {
			x.Ticks = append(x.Ticks, tick{curve.Points[i].Value, curve.Points[i].Label})
		}
	}
	return x
}

// controlsTable has every trial. One that two curves share has a row in each.
func controlsTable(controls results.Controls) table {
	t := table{file: "controls.csv", header: append([]any{"part", "curve", "value", "condition", "offset", "correct", "total", "accuracy", "low", "high"}, top5Header...)}
	add := func(part, curve string, value any, trial results.Trial) {
		t.rows = append(t.rows, append([]any{part, curve, value, trial.Name, trial.Offset, trial.Correct, trial.Total, trial.Accuracy, trial.Low, trial.High}, estimateCells(trial.Estimate().Top5)...))
	}
	for _, sweep := range cmp.Or(controls.Offsets, &results.Offsets{}).Conditions {
		for offset, score := range sweep.Scores {
			add("offsets", "", "", results.Trial{Name: sweep.Name, Offset: offset, Score: score})
		}
	}
	addCurves := func(part string, curves []results.Curve) {
		for _, curve := range curves {
			for _, point := range curve.Points {
				for _, trial := range point.Conditions {
					add(part, curve.Name, point.Value, trial)
				}
			}
		}
	}
	addCurves("curves", controls.Factors())
	addCurves("weakening", controls.Weakening)
	return t
}

func kanizsaTable(contours []results.Contour) table {
	t := table{file: "kanizsa.csv", header: []any{"figure", "strength"}}
	for _, contour := range contours {
		t.rows = append(t.rows, []any{contour.Name, contour.Strength})
	}
	return t
}
