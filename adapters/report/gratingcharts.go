package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
)

var directionTitles = map[stimuli.Direction]string{
	stimuli.Horizontal: "Horizontal (hor)",
	stimuli.Vertical:   "Vertical (ver)",
	stimuli.UpperLeft:  "From upper left (ul)",
	stimuli.UpperRight: "From upper right (ur)",
}

// Overview is the accuracy by interval over all directions.
func (p page) Overview() chart {
	return p.intervalChart(fmt.Sprintf("Accuracy on %d px gratings, mean of the directions", p.Model.Size), p.Gratings.Conditions)
}

// Directions has one chart a direction.
func (p page) Directions() []chart {
	var order []string
	groups := map[string][]results.Condition{}
	for _, c := range p.Gratings.Conditions {
		if groups[c.Direction] == nil {
			order = append(order, c.Direction)
		}
		groups[c.Direction] = append(groups[c.Direction], c)
	}
	charts := make([]chart, len(order))
	for i, direction := range order {
		charts[i] = p.intervalChart(directionTitles[stimuli.Direction(direction)], groups[direction])
	}
	return charts
}

func (p page) intervalChart(title string, conditions []results.Condition) chart {
	groups := map[int][]results.Condition{}
	for _, c := range conditions {
		groups[c.Interval] = append(groups[c.Interval], c)
	}
	intervals := slices.Sorted(maps.Keys(groups))
	c := chart{Title: title, Y: accuracyAxis(), Chance: p.Chance()}
	c.X = axis{Title: "Line interval (px)", from: float64(intervals[0]) - 0.7, to: float64(intervals[len(intervals)-1]) + 0.7}
	for _, interval := range intervals {
		c.X.Ticks = append(c.X.Ticks, tick{float64(interval), strconv.Itoa(interval)})
	}
	for _, source := range []struct {
		series
		read reading
	}{
		{series{Name: "This model, as published", Style: "published", Joined: true}, published},
		{series{Name: "This model, moved by one pixel", Style: "moved", Joined: true}, moved},
		{series{Name: fmt.Sprintf("ICPNet in its paper (%d px)", stimuli.PublishedSize), Style: "paper", Joined: true}, paper},
		{series{Name: "People", Style: "people"}, people},
	} {
		source.Marked = true
		for _, interval := range intervals {
			if e := average(groups[interval], source.read); e != nil {
				source.Points = append(source.Points, point{float64(interval), e.Mean, e.Low, e.High})
			}
		}
		c.add(source.series)
	}
	return c
}

// reading takes one observer's accuracy from a condition, or nil if it was not tested there.
type reading func(results.Condition) *results.Estimate

func published(c results.Condition) *results.Estimate { return new(c.Published.Estimate()) }
func moved(c results.Condition) *results.Estimate     { return new(c.Moved.Estimate()) }
func paper(c results.Condition) *results.Estimate     { return cited(c.Paper) }
func people(c results.Condition) *results.Estimate    { return cited(c.People) }

func cited(accuracy *float64) *results.Estimate {
	if accuracy == nil {
		return nil
	}
	return &results.Estimate{Mean: *accuracy}
}

// average keeps an interval only for a single condition: conditions share their pictures, so their
// intervals do not combine.
func average(conditions []results.Condition, read reading) *results.Estimate {
	if len(conditions) == 1 {
		return read(conditions[0])
	}
	sum, count := 0.0, 0.0
	for _, c := range conditions {
		if e := read(c); e != nil {
			sum, count = sum+e.Mean, count+1
		}
	}
	if count == 0 {
		return nil
	}
	return &results.Estimate{Mean: sum / count}
}
