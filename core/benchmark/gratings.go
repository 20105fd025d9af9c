package benchmark

import (
	"context"
	"strings"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// ShowGratings shows every picture of a set in every condition, at each of the set's offsets. The
// set has the observer's size, since resizing would blur the lines. Parts and advance are as in ShowClean.
func ShowGratings(ctx context.Context, observer ports.Observer, set stimuli.Set, battery stimuli.Battery, parts ports.Parts, advance func(pictures int)) (Sheet, error) {
	return show(ctx, observer, set, atOffsets(set, battery), parts, advance)
}

func atOffsets(set stimuli.Set, battery stimuli.Battery) (all []stimuli.Grating) {
	for _, grating := range battery.Gratings() {
		for _, offset := range set.Offsets() {
			all = append(all, grating.Moved(offset))
		}
	}
	return all
}

func show(ctx context.Context, observer ports.Observer, set stimuli.Set, gratings []stimuli.Grating, parts ports.Parts, advance func(pictures int)) (Sheet, error) {
	// A regular grating is the same pair of textures for all pictures, which a device can fill in.
	var regular, others []stimuli.Grating
	for _, grating := range gratings {
		if grating.Regular() && !set.ReadyMade() {
			regular = append(regular, grating)
		} else {
			others = append(others, grating)
		}
	}
	var pens []*stimuli.Pen
	var forms []results.Form
	var textures []ports.Textures
	for _, grating := range regular {
		forms, textures = append(forms, formOf(grating)), append(textures, grating.Textures(set.Size))
	}
	for _, grating := range others {
		forms, pens = append(forms, formOf(grating)), append(pens, stimuli.NewPen(grating, set.Size))
	}
	sheet, err := newSheet(observer, set, forms)
	if err != nil {
		return Sheet{}, err
	}
	kept, err := keep(parts, sheet)
	if err == nil && len(regular) > 0 {
		err = respondToFigures(ctx, kept.inChunks, observer, set.Figures, textures, func(index, form int, logits []float32) error {
			sheet.note(index, form, logits)
			advance(1)
			return nil
		})
	}
	if err != nil {
		return Sheet{}, err
	}
	draw := func(index int) drawer {
		drawer := set.Drawer(index)
		return func(form int) (picture.Picture, error) { return drawer(pens[form]) }
	}
	return sheet, respondToDrawn(ctx, kept.inChunks, observer, set.Len(), len(others), draw, func(index, form int, logits []float32) error {
		sheet.note(index, len(regular)+form, logits)
		advance(1)
		return nil
	})
}

func formOf(grating stimuli.Grating) results.Form {
	return results.Form{Condition: grating.Name(), Offset: grating.Offset}
}

// Gratings scores a sheet from ShowGratings.
func (s Sheet) Gratings(battery stimuli.Battery) results.Gratings {
	main := s.level(battery.Conditions)
	for i, condition := range main.Conditions { // no series tells these apart, so their whole names must
		main.Conditions[i].Direction = strings.SplitN(condition.Name, "_", 3)[2]
	}
	published, moved := s.find(battery.Conditions)
	gratings := results.Gratings{
		Pictures: main.Conditions[0].Published.Total, Conditions: main.Conditions,
		Published: main.Published, Moved: main.Moved, Difference: main.Difference,
		Confusion: s.confusion(published), MovedConfusion: s.confusion(moved),
	}
	for _, series := range battery.Series {
		curve := results.Series{Name: series.Name, Title: series.Title, Factor: series.Factor}
		for _, level := range series.Levels {
			scored := s.level(level.Conditions)
			scored.Value, scored.Label = level.Value, level.Label
			curve.Levels = append(curve.Levels, scored)
		}
		gratings.Series = append(gratings.Series, curve)
	}
	return gratings
}

// Pooled counts the stimuli of some conditions together, at their first offset.
func (s Sheet) Pooled(conditions []stimuli.Grating) results.Score {
	published, _ := s.find(conditions)
	return s.score(published...)
}

func (s Sheet) level(conditions []stimuli.Grating) results.Level {
	published, moved := s.find(conditions)
	level := results.Level{Published: s.score(published...).Estimate()}
	if moved != nil {
		level.Moved, level.Difference = s.score(moved...).Estimate(), s.difference(moved, published)
	}
	for i, grating := range conditions {
		condition := results.Condition{Name: grating.Name(), Interval: grating.Interval, Direction: grating.Variant(), Published: s.score(published[i])}
		if moved != nil {
			condition.Moved = s.score(moved[i])
		}
		level.Conditions = append(level.Conditions, condition)
	}
	return level
}

// find gives the forms of some conditions at their first offset and, if they have one, their second.
func (s Sheet) find(conditions []stimuli.Grating) (published, moved []int) {
	forms := map[string][]int{}
	for i, form := range s.Forms {
		forms[form.Condition] = append(forms[form.Condition], i)
	}
	for _, grating := range conditions {
		own := forms[grating.Name()]
		published, moved = append(published, own[0]), append(moved, own[1:]...)
	}
	return published, moved
}
