package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/results"
)

// grid is a table in the paper's shape: a row for each condition, and the paper's score beside ours.
type grid struct {
	// Moved means that it has the scores of the moved gratings, which no one else has.
	Moved, People bool
	Columns       []gridColumn
	Groups        []gridGroup
}

type gridColumn struct {
	Title string
	Paper bool
	// find gives its score in a row.
	find func(row compare.Key) compare.Score
}

// gridGroup is the rows of one interval, or one row with no title of its own.
type gridGroup struct {
	Title string
	Rows  []gridRow
}

type gridRow struct {
	Title  string
	People *float64
	Cells  []gridCell
}

type gridCell struct {
	Ours  *compare.Pooled
	Paper *float64
}

var directionNames = map[string]string{"hor": "Hor", "ul": "UL", "ur": "UR", "ver": "Ver"}

// add leaves out a row with no scores. Rows of the same group must come together.
func (g *grid) add(group string, key compare.Key) {
	row := gridRow{Title: cmp.Or(directionNames[key.Direction], key.Direction)}
	for i, column := range g.Columns {
		score := column.find(key)
		if g.Moved {
			score = compare.Score{Accuracy: score.Moved}
		}
		row.Cells, row.People = append(row.Cells, gridCell{score.Accuracy, score.Paper}), cmp.Or(row.People, score.People)
		g.Columns[i].Paper, g.People = column.Paper || score.Paper != nil, g.People || score.People != nil
	}
	if !slices.ContainsFunc(row.Cells, func(c gridCell) bool { return c.Ours != nil }) {
		return
	}
	if len(g.Groups) == 0 || g.Groups[len(g.Groups)-1].Title != group {
		g.Groups = append(g.Groups, gridGroup{Title: group})
	}
	last := &g.Groups[len(g.Groups)-1]
	last.Rows = append(last.Rows, row)
}

// inPaperOrder sorts conditions, and drops repeats.
func inPaperOrder(keys []compare.Key) []compare.Key {
	slices.SortFunc(keys, func(a, b compare.Key) int {
		return cmp.Or(cmp.Compare(a.Interval, b.Interval), cmp.Compare(a.Direction, b.Direction))
	})
	return slices.Compact(keys)
}

// seriesView is Table 4 or Figure 8, for one setting.
type seriesView struct {
	results.Series
	Chart chart
	Grids []grid
}

// Series draws the deleted lines and the mixed intervals.
func (s scores) Series() (views []seriesView) {
	battery := s.Runs[0].Run.Gratings
	if battery == nil {
		return nil
	}
	for _, series := range battery.Series {
		means := map[float64][]compare.Score{}
		for _, level := range series.Levels {
			means[level.Value] = []compare.Score{s.Find(compare.Key{Measure: series.Name, Level: level.Label})}
		}
		x := accuracyAxis()
		x.Title, x.from, x.to = series.Factor, -0.04, 1.04
		views = append(views, seriesView{series, s.accuracyChart("Mean of the directions", x, means), []grid{s.seriesGrid(series, false), s.seriesGrid(series, true)}})
	}
	return views
}

func (s scores) seriesGrid(series results.Series, moved bool) grid {
	g := grid{Moved: moved}
	var rows []compare.Key
	for _, level := range series.Levels {
		interval := level.Conditions[0].Interval
		g.Columns = append(g.Columns, gridColumn{Title: level.Label, find: func(row compare.Key) compare.Score {
			if row.Measure, row.Level = series.Name, level.Label; row.Direction != "" {
				row.Interval = interval
			}
			return s.Find(row)
		}})
		for _, c := range level.Conditions {
			rows = append(rows, compare.Key{Direction: c.Direction})
		}
	}
	for _, row := range inPaperOrder(rows) {
		g.add(map[bool]string{false: s.wording("As published", "Ready-made"), true: "Moved"}[moved], row)
	}
	g.add("Mean", compare.Key{})
	return g
}

// conditionGrid is Table 3, 5, 6 or 7.
func conditionGrid(settings []scores, moved bool) grid {
	g := grid{Moved: moved}
	var rows []compare.Key
	for _, s := range settings {
		g.Columns = append(g.Columns, gridColumn{Title: s.Label, find: s.Find})
		for _, c := range s.conditions() {
			rows = append(rows, c.Key)
		}
	}
	g.add("Clean", compare.Key{Measure: compare.Clean})
	for _, row := range inPaperOrder(rows) {
		g.add(fmt.Sprint("I = ", row.Interval), row)
	}
	g.add("Mean", compare.Key{Measure: compare.Gratings})
	g.add("No mask filter", compare.Key{Measure: compare.Unfiltered})
	return g
}
