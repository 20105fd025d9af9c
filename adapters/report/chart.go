package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// chart is drawn in percentages of its box, so it fills any screen while its text keeps one size.
type chart struct {
	Title  string
	X, Y   axis
	Series []series
	// Chance is the height of a guess's accuracy, or 0 for no such line.
	Chance float64
}

type axis struct {
	Title    string
	from, to float64
	Ticks    []tick
}

type tick struct {
	Value float64
	Label string
}

// series is a line, marks or both. Its Style names a class and a mark in the page.
type series struct {
	Name, Style    string
	Joined, Marked bool
	Points         []point
}

type point struct {
	X, Y float64
	// Low and High are the ends of an error bar, if they differ.
	Low, High float64
}

// Left and Top give a value's place in percent.
func (c chart) Left(x float64) string { return place((x - c.X.from) / (c.X.to - c.X.from)) }
func (c chart) Top(y float64) string  { return place((c.Y.to - y) / (c.Y.to - c.Y.from)) }

func place(fraction float64) string { return strconv.FormatFloat(100*fraction, 'f', 2, 64) }

// Line gives the corners of a series for a polyline.
func (c chart) Line(s series) string {
	var corners strings.Builder
	for _, p := range s.Points {
		fmt.Fprintf(&corners, "%s,%s ", c.Left(p.X), c.Top(p.Y))
	}
	return corners.String()
}

// BackToFront is the order of drawing: the first series in the legend lies on top.
func (c chart) BackToFront() []series {
	layers := slices.Clone(c.Series)
	slices.Reverse(layers)
	return layers
}

// add leaves out a series with no points, and so keeps it out of the legend.
func (c *chart) add(s series) {
	if len(s.Points) > 0 {
		c.Series = append(c.Series, s)
	}
}

// roundAxis covers a range in about five steps of 1, 2 or 5 times a power of ten.
func roundAxis(title string, from, to float64) axis {
	if !(to > from) || math.IsInf(to-from, 0) {
		from, to = 0, 1
	}
	power := math.Pow(10, math.Floor(math.Log10((to-from)/5)))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if (to-from)/(multiple*power) <= 5.000001 {
			step = multiple * power
		}
	}
	first, last := math.Floor(from/step+1e-9), math.Ceil(to/step-1e-9)
	a := axis{Title: title, from: first * step, to: last * step}
	for i := first; i <= last; i++ {
		a.Ticks = append(a.Ticks, tick{i * step, strconv.FormatFloat(i*step, 'g', 6, 64)})
	}
	return a
}

func accuracyAxis() axis {
	a := axis{to: 1}
	for percent := 0; percent <= 100; percent += 25 {
		a.Ticks = append(a.Ticks, tick{float64(percent) / 100, fmt.Sprintf("%d%%", percent)})
	}
	return a
}
