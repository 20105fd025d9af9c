package benchmark

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// Unshown lists the gratings of the controls that ShowGratings does not show.
func Unshown(set stimuli.Set, battery stimuli.Battery, controls stimuli.Controls) []stimuli.Grating {
	shown := atOffsets(set, battery)
	return stimuli.Distinct(slices.Concat(shown, controls.Gratings()))[len(shown):]
}

// ShowControls shows some gratings of the pictures at some indices of a set, and calls advance after
// each stimulus. It returns their sheet, and the same joined to those pictures' part of an earlier one.
func (s Sheet) ShowControls(ctx context.Context, observer ports.Observer, set stimuli.Set, indices []int, gratings []stimuli.Grating,
	parts ports.Parts, advance func(pictures int),
) (own, joined Sheet, err error) {
	if own, err = show(ctx, observer, set.Part(indices), gratings, parts, advance); err != nil {
		return own, joined, err
	}
	joined = Sheet{results.Sheet{Pictures: own.Pictures, Forms: slices.Concat(s.Forms, own.Forms)}, own.classes}
	for i, index := range indices {
		joined.Responses = append(append(joined.Responses, s.Row(index)...), own.Row(i)...)
	}
	return own, joined, nil
}

// trials scores the forms of a sheet by their gratings.
type trials struct {
	Sheet
	places map[results.Form]int
}

// Controls scores a joined sheet from ShowControls.
func (s Sheet) Controls(controls stimuli.Controls) results.Controls {
	t := trials{s, map[results.Form]int{}}
	for i, form := range s.Forms {
		t.places[form] = i
	}
	scored := results.Controls{Pictures: len(s.Pictures), Weakening: t.curves(controls.Weakening)}
	if len(controls.Offsets) > 0 {
		scored.Offsets = t.offsets(controls.Offsets)
	}
	if all := (stimuli.Battery{Series: controls.Curves}).Gratings(); len(all) > 0 {
		whole := t.point(all)
		scored.Curves = &results.Curves{Conditions: len(all), Mean: whole.Mean, Lowest: whole.Worst, Factors: t.curves(controls.Curves)}
	}
	return scored
}

func (t trials) forms(gratings []stimuli.Grating) (forms []int) {
	for _, grating := range gratings {
		forms = append(forms, t.places[formOf(grating)])
	}
	return forms
}

func (t trials) point(gratings []stimuli.Grating) results.Point {
	forms := t.forms(gratings)
	point := results.Point{Mean: t.score(forms...).Estimate()}
	for i, grating := range gratings {
		point.Conditions = append(point.Conditions, results.Trial{Name: grating.Name(), Offset: int(grating.Offset), Score: t.score(forms[i])})
	}
	point.Worst = slices.MinFunc(point.Conditions, func(a, b results.Trial) int { return a.Correct - b.Correct })
	return point
}

func (t trials) curves(all []stimuli.Series) (curves []results.Curve) {
	for _, series := range all {
		curve := results.Curve{Name: series.Name, Title: series.Title, Factor: series.Factor}
		for _, level := range series.Levels {
			point := t.point(level.Conditions)
			point.Value, point.Label = level.Value, level.Label
			curve.Points = append(curve.Points, point)
		}
		curves = append(curves, curve)
	}
	return curves
}

func (t trials) offsets(conditions []stimuli.Grating) *results.Offsets {
	var offsets results.Offsets
	var worst []stimuli.Grating
	var sweeps [][]int
	// A condition counts the same however many offsets it has.
	means := make([]float64, len(t.Pictures))
	for _, condition := range conditions {
		all := condition.AllOffsets()
		point, forms := t.point(all), t.forms(all)
		sweep := results.Sweep{Name: condition.Name(), Interval: condition.Interval, Direction: condition.Variant(), Mean: point.Mean, Worst: point.Worst}
		for _, trial := range point.Conditions {
			sweep.Scores = append(sweep.Scores, trial.Score)
		}
		for i, right := range t.tally(forms, 1) {
			means[i] += float64(right) / float64(len(forms))
		}
		offsets.Conditions, worst, sweeps = append(offsets.Conditions, sweep), append(worst, all[point.Worst.Offset]), append(sweeps, forms)
	}
	atWorst := t.point(worst)
	offsets.Mean, offsets.Worst, offsets.Lowest = estimate(means, len(conditions), 0), atWorst.Mean, atWorst.Worst
	offsets.Dependence = t.dependence(sweeps)
	return &offsets
}
