package report

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
)

// mostShown is how many settings' samples go in one page. Each can take a few megabytes.
const mostShown = 24

// gallery is Figure 7, 9 or 10: some stimuli, and what each model that saw them made of them.
type gallery struct {
	Title   string
	Open    bool
	Stimuli []results.Sample
	Rows    []galleryRow
}

type galleryRow struct {
	Label, Shows string
	Views        []view
}

type view struct {
	Picture *picture.Picture
	Answer  string
	Right   bool
}

var formTitles = []struct{ form, title string }{
	{results.AsPublished, "Gratings as published"}, {results.AsMoved, "Moved by one pixel"}, {results.AsItIs, "Clean pictures"},
	{results.AsKanizsa, "Kanizsa figures"},
}

// galleries puts models together only if they saw the very same pixels.
func galleries(settings []scores) ([]gallery, error) {
	var all []gallery
	for _, s := range settings[:min(len(settings), mostShown)] {
		samples, err := s.Runs[0].ReadSamples()
		if err != nil {
			return nil, err
		}
		first := true
		for _, f := range formTitles {
			shown := slices.DeleteFunc(slices.Clone(samples), func(sample results.Sample) bool { return sample.Form != f.form })
			if len(shown) == 0 {
				continue
			}
			at := slices.IndexFunc(all, func(g gallery) bool { return slices.EqualFunc(g.Stimuli, shown, sameStimulus) })
			if at < 0 {
				if f.form == results.AsPublished {
					f.title = s.wording(f.title, "Ready-made gratings")
				}
				title := fmt.Sprintf("%s: %s, %d px", f.title, s.Data.Name, s.Model.Size)
				at, all = len(all), append(all, gallery{Title: title, Open: first || f.form == results.AsKanizsa, Stimuli: shown})
			}
			all[at].Rows, first = append(all[at].Rows, galleryRows(s.Label, shown)...), false
		}
	}
	return all, nil
}

func sameStimulus(a, b results.Sample) bool {
	return a.Caption == b.Caption && bytes.Equal(a.Stimulus.Pixels, b.Stimulus.Pixels)
}

func galleryRows(label string, samples []results.Sample) (rows []galleryRow) {
	add := func(shows string, sample results.Sample, shown *picture.Picture) {
		at := slices.IndexFunc(rows, func(row galleryRow) bool { return row.Shows == shows })
		if at < 0 {
			at, rows = len(rows), append(rows, galleryRow{Label: label, Shows: shows})
		}
		rows[at].Views = append(rows[at].Views, view{shown, sample.Answer, sample.Answer == sample.Truth})
	}
	for _, sample := range samples {
		if sample.Edges != nil {
			add("Edge map", sample, sample.Edges)
		}
		for _, explanation := range sample.Explanations {
			add("Grad-CAM at "+explanation.Layer, sample, &explanation.Picture)
		}
		if sample.Edges == nil && len(sample.Explanations) == 0 {
			add("Answers", sample, nil)
		}
	}
	return rows
}
