package terminal

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/results"
)

func (p page) controls(c results.Controls) {
	if o := c.Offsets; o != nil {
		p.row()
		p.estimate("Over all offsets", topOne(o.Mean), conditionsOf(len(o.Conditions), c.Pictures))
		p.estimate("Each at its worst offset", topOne(o.Worst), "")
		p.estimate("Worst condition and offset", topOne(o.Lowest.Estimate()), o.Lowest.Place())
		var cells []gridCell
		for _, sweep := range o.Conditions {
			cells = append(cells, gridCell{fmt.Sprint("I = ", sweep.Interval), sweep.Direction, fmt.Sprintf("%.1f / %.1f", 100*sweep.Mean.Mean, 100*sweep.Worst.Accuracy)})
		}
		p.crossed("% mean / worst offset", cells)
		if !o.Dependence.Matters { // or it is among the warnings
			p.sentences("", []string{o.Dependence.Sentence})
		}
	}
	if curves := c.Curves; curves != nil {
		p.row()
		p.estimate("Over the curves", topOne(curves.Mean), conditionsOf(curves.Conditions, c.Pictures))
		p.estimate("Their worst condition", topOne(curves.Lowest.Estimate()), curves.Lowest.Name)
		p.curves(curves.Factors)
	}
	if len(c.Weakening) > 0 {
		p.sentences("", []string{"What weakens the illusion in people has no target, and is in no mean."})
		p.curves(c.Weakening)
	}
	var cells []gridCell
	for _, contour := range c.Kanizsa {
		shape, kind, _ := strings.Cut(contour.Name, "-")
		cells = append(cells, gridCell{shape, kind, fmt.Sprintf("%.3f", contour.Strength)})
	}
	p.crossed("Edge map between Kanizsa's discs, 0 to 1", cells)
	if c.NoKanizsa != "" {
		p.sentences("", []string{c.NoKanizsa})
	}
}

func topOne(estimate results.Estimate) results.Estimate {
	estimate.Top5 = nil
	return estimate
}

func (p page) curves(curves []results.Curve) {
	for _, curve := range curves {
		var cells []gridCell
		for _, point := range curve.Points {
			cells = append(cells, gridCell{"% mean", point.Label, fmt.Sprintf("%.1f", 100*point.Mean.Mean)})
			if len(point.Conditions) > 1 {
				cells = append(cells, gridCell{"% worst", point.Label, fmt.Sprintf("%.1f", 100*point.Worst.Accuracy)})
			}
		}
		p.crossed(curve.Title, cells)
	}
}

// pooledControls has a line for each setting that has offsets or curves.
func (p page) pooledControls(settings []compare.Setting) {
	var cells []gridCell
	for _, s := range settings {
		offsets, curves := s.Controls.Find(compare.Offsets, ""), s.Controls.Find(compare.Curves, "")
		add := func(column string, score *compare.Pooled) {
			if score != nil {
				cells = append(cells, gridCell{s.Label, column, pooled(score)})
			}
		}
		add("ALL OFFSETS", offsets.Mean)
		add("WORST OFFSETS", offsets.Worst)
		add("WORST CONDITION AND OFFSET", s.Controls.Find(compare.Lowest, "").Worst)
		add("CURVES", curves.Mean)
		add("THEIR WORST", curves.Worst)
	}
	p.crossed("CONTROLS, TOP-1 %", cells)
}
