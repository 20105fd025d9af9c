package stimuli

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/results"
)

// Battery is the gratings in which every picture is shown.
type Battery struct {
	// Conditions are those whose mean is the score.
	Conditions []Grating
	Series     []Series
}

// Series varies one factor. Its words are those of a results.Series.
type Series struct {
	Name, Title, Factor string
	Levels              []Level
}

// Level is the conditions that have one value of a series' factor.
type Level struct {
	Value      float64
	Label      string
	Conditions []Grating
}

// Gratings lists each condition once, however many series share it.
func (b Battery) Gratings() []Grating {
	all := slices.Clone(b.Conditions)
	for _, series := range b.Series {
		for _, level := range series.Levels {
			all = append(all, level.Conditions...)
		}
	}
	return Distinct(all)
}

// Distinct removes every grating that is drawn as an earlier one is.
func Distinct(gratings []Grating) []Grating {
	type drawing struct {
		name   string
		offset float64
	}
	met := map[drawing]bool{}
	return slices.DeleteFunc(gratings, func(grating Grating) bool {
		key := drawing{grating.Name(), grating.Offset}
		again := met[key]
		met[key] = true
		return again
	})
}

// DeletedLines is the series of the ICPNet paper's Table 4.
func DeletedLines(interval float64, look Look, shares []float64, directions []Direction) Series {
	series := Series{Name: results.DeletedLines, Title: fmt.Sprintf("Deleted lines at I = %g", interval), Factor: "Share of lines deleted"}
	for _, share := range shares {
		series.add(share, fmt.Sprintf("%.6g%%", 100*share), Grating{Interval: interval, Look: look, Deleted: share}, directions)
	}
	return series
}

// MixedIntervals is the series of its Figure 8. A share is the probability of the first interval.
func MixedIntervals(first, second float64, look Look, shares []float64, directions []Direction) Series {
	series := Series{
		Name: results.MixedIntervals, Title: fmt.Sprintf("Intervals of %g and %g, mixed", first, second), Factor: fmt.Sprintf("Probability of I = %g", first),
	}
	for _, share := range shares {
		grating := Grating{Interval: first, Mixed: Mixture{Interval: second, Keep: share}}
		switch share {
		case 0:
			grating = Grating{Interval: second}
		case 1:
			grating = Grating{Interval: first}
		}
		grating.Look = look
		series.add(share, fmt.Sprintf("I=(%g, %g), P=(%.6g, %.6g)", first, second, share, 1-share), grating, directions)
	}
	return series
}

func (s *Series) add(value float64, label string, grating Grating, directions []Direction) {
	level := Level{Value: value, Label: label}
	for _, grating.Direction = range directions {
		level.Conditions = append(level.Conditions, grating)
	}
	s.Levels = append(s.Levels, level)
}
