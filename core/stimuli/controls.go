package stimuli

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/results"
)

// Controls is the gratings that test whether a score is one of perception. Any part may be empty.
type Controls struct {
	// Offsets are the conditions to show at every offset.
	Offsets []Grating
	// Curves vary what should not matter, and Weakening what weakens the illusion in people.
	Curves, Weakening []Series
}

// Gratings lists each once, however many parts share it.
func (c Controls) Gratings() []Grating {
	var all []Grating
	for _, condition := range c.Offsets {
		all = append(all, condition.AllOffsets()...)
	}
	return Battery{Conditions: all, Series: slices.Concat(c.Curves, c.Weakening)}.Gratings()
}

// AllOffsets lists the grating at each whole offset within one interval.
func (g Grating) AllOffsets() []Grating {
	all := make([]Grating, int(math.Ceil(g.Interval)))
	for offset := range all {
		all[offset] = g
		all[offset].Offset = float64(offset)
	}
	return all
}

// ControlInterval is the interval from which the curves vary one factor at a time.
const ControlInterval = 8

// factor is a curve to be: at gives a level's label, and changes the grating to suit.
type factor struct {
	name, title, axis string
	values            []float64
	at                func(value float64, g *Grating) (label string)
}

func (f factor) series(directions []Direction) Series {
	series := Series{Name: f.name, Title: f.title, Factor: f.axis}
	for _, value := range f.values {
		grating, own := Grating{Interval: ControlInterval}, directions
		label := f.at(value, &grating)
		if grating.Direction != "" {
			own = []Direction{grating.Direction}
		}
		series.add(value, label, grating, own)
	}
	return series
}

func allSeries(factors []factor, directions []Direction) (all []Series) {
	for _, f := range factors {
		all = append(all, f.series(directions))
	}
	return all
}

func steps(first, last, step float64) (values []float64) {
	for value := first; value <= last; value += step {
		values = append(values, value)
	}
	return values
}

// Curves vary, in some directions, each factor that leaves the figure as plain as it was.
func Curves(directions []Direction) []Series {
	return allSeries([]factor{
		{"interval", "Interval", "Pixels", steps(4, 16, 1), func(v float64, g *Grating) string { g.Interval = v; return decimal(v) }},
		{"angle", "Angle", "Degrees from the horizontal", steps(0, 165, 15), func(v float64, g *Grating) string { g.Direction = Angle(v); return decimal(v) }},
		{"width", "Line width", "Pixels", steps(1, 3, 0.5), func(v float64, g *Grating) string { g.Width = v; return decimal(v) }},
		{"shift", "Phase shift", "Share of the period", steps(0.25, 0.5, 0.0625), func(v float64, g *Grating) string {
			g.Shift = v
			return map[float64]string{4: "1/4", 5: "5/16", 6: "3/8", 7: "7/16", 8: "1/2"}[16*v]
		}},
		{"contrast", "Contrast", "Michelson contrast", []float64{0.15, 0.3, 0.5, 0.75, 1}, func(v float64, g *Grating) string { g.Contrast = v; return decimal(v) }},
		{"polarity", "Polarity", "Lines", []float64{0, 1}, func(v float64, g *Grating) string {
			g.Dark = v == 1
			return []string{"light", "dark"}[int(v)]
		}},
		// The values are curvatures, which straight lines have too.
		{"curvature", "Curvature", "Radius in pixels", []float64{0, 1.0 / 448, 1.0 / 224, 1.0 / 150, 1.0 / 112}, func(v float64, g *Grating) string {
			if v == 0 {
				return "straight"
			}
			g.Radius = math.Round(1 / v)
			return decimal(g.Radius)
		}},
	}, directions)
}

// Weakening varies, in some directions, each factor that weakens the illusion in people.
func Weakening(directions []Direction) []Series {
	return allSeries([]factor{
		{results.DeletedLines, "Deleted lines", "Share of lines deleted", []float64{0, 0.2, 0.4, 0.6, 0.8}, func(v float64, g *Grating) string {
			g.Deleted = v
			return fmt.Sprintf("%.0f%%", 100*v)
		}},
		{"jitter", "Jittered line ends", "Farthest slide in pixels", steps(0, 16, 4), func(v float64, g *Grating) string { g.Jitter = int(v); return decimal(v) }},
		{"gap", "Overlap or gap", "Pixels between the ends (negative: overlap)", []float64{-16, -8, -4, 0, 4, 8, 16}, func(v float64, g *Grating) string {
			g.Gap = int(v)
			return decimal(v)
		}},
	}, directions)
}
