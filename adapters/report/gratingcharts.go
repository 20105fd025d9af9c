package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/stimuli"
)

var directionTitles = map[stimuli.Direction]string{
	stimuli.Horizontal: "Horizontal (hor)",
	stimuli.Vertical:   "Vertical (ver)",
	stimuli.UpperLeft:  "From upper left (ul)",
	stimuli.UpperRight: "From upper right (ur)",
}

// scores draws one setting's, whether it has one run or several.
type scores struct{ compare.Setting }

func (s scores) chance() float64 { return 1 / float64(max(1, len(s.Data.Classes))) }

// wording gives the second words for ready-made gratings, which have no moved form to be told from.
func (s scores) wording(drawn, readyMade string) string {
	if g := s.Runs[0].Run.Gratings; g != nil && g.ReadyMade {
		return readyMade
	}
	return drawn
}

func (s scores) conditions() []compare.Score {
	return slices.DeleteFunc(slices.Clone(s.Scores), func(c compare.Score) bool { return c.Measure != compare.Gratings || c.Direction == "" })
}

// Overview is the accuracy by interval over all directions.
func (s scores) Overview(title string) chart { return s.intervalChart(title, s.conditions()) }

// Directions has one chart a direction.
func (s scores) Directions() []chart {
	var order []string
	groups := map[string][]compare.Score{}
	for _, c := range s.conditions() {
		if groups[c.Direction] == nil {
			order = append(order, c.Direction)
		}
		groups[c.Direction] = append(groups[c.Direction], c)
	}
	charts := make([]chart, len(order))
	for i, direction := range order {
		charts[i] = s.intervalChart(cmp.Or(directionTitles[stimuli.Direction(direction)], direction), groups[direction])
	}
	return charts
}

func (s scores) intervalChart(title string, conditions []compare.Score) chart {
	groups := map[float64][]compare.Score{}
	for _, c := range conditions {
		groups[c.Interval] = append(groups[c.Interval], c)
	}
	intervals := slices.Sorted(maps.Keys(groups))
	x := axis{Title: "Line interval (px)", from: intervals[0] - 0.7, to: intervals[len(intervals)-1] + 0.7}
	for _, interval := range intervals {
		x.Ticks = append(x.Ticks, tick{interval, fmt.Sprint(interval)})
	}
	return s.accuracyChart(title, x, groups)
}

// accuracyChart has the mean of the scores at each place, for every observer that has any.
func (s scores) accuracyChart(title string, x axis, places map[float64][]compare.Score) chart {
	c := chart{Title: title, X: x, Y: accuracyAxis(), Chance: s.chance()}
	for _, source := range []struct {
		series
		read reading
	}{
		{series{Name: s.wording("Ours, as published", "Ours"), Style: "published", Joined: true}, published},
		{series{Name: "Ours, moved by one pixel", Style: "moved", Joined: true}, moved},
		{series{Name: fmt.Sprintf("The same model in the paper (%d px)", stimuli.PublishedSize), Style: "paper", Joined: true}, inPaper},
		{series{Name: "People", Style: "people"}, people},
	} {
		source.Marked = true
		for _, x := range slices.Sorted(maps.Keys(places)) {
			if at := average(places[x], source.read); at != nil {
				source.Points = append(source.Points, point{x, at.Y, at.Low, at.High})
			}
		}
		c.add(source.series)
	}
	return c
}

// reading takes one observer's accuracy from a score, or nil if it was not tested there.
type reading func(compare.Score) *compare.Pooled

func published(s compare.Score) *compare.Pooled { return s.Accuracy }
func moved(s compare.Score) *compare.Pooled     { return s.Moved }
func inPaper(s compare.Score) *compare.Pooled   { return cited(s.Paper) }
func people(s compare.Score) *compare.Pooled    { return cited(s.People) }

func cited(accuracy *float64) *compare.Pooled {
	if accuracy == nil {
		return nil
	}
	return &compare.Pooled{Mean: *accuracy}
}

// average keeps an interval only for a single condition: conditions share their pictures, so their
// intervals do not combine.
func average(conditions []compare.Score, read reading) *point {
	var sum point
	count := 0.0
	for _, c := range conditions {
		if e := read(c); e != nil {
			sum, count = point{Y: sum.Y + e.Mean, Low: e.Low, High: e.High}, count+1
		}
	}
	switch count {
	case 0:
		return nil
	case 1:
		return &sum
	}
	return &point{Y: sum.Y / count}
}
