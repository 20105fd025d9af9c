package experiment

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// Drawing says how exported gratings are drawn, beside their conditions.
type Drawing struct {
	Size int    `json:"size"`
	Seed uint64 `json:"seed"`
}

// Export describes the gratings that were stored.
type Export struct {
	Data string `json:"data"`
	// MNIST means that the classes are digits, and not numbers that may stand for names.
	MNIST bool `json:"mnist,omitempty"`
	Drawing
	Offset float64 `json:"offset"`
	// Pictures is the number in each condition.
	Pictures   int            `json:"pictures"`
	Conditions []string       `json:"conditions"`
	Classes    []string       `json:"classes"`
	Masks      *results.Masks `json:"masks,omitempty"`
	Warnings   []string       `json:"warnings"`
}

// GratingStore keeps exported gratings.
type GratingStore interface {
	// Start is given the pictures, for their names and labels.
	Start(data ports.Dataset, conditions []string) error
	// Save is called from many goroutines at once.
	Save(condition string, index int, grating picture.Picture) error
	Finish(export Export) error
	// Abandon removes what was saved.
	Abandon()
}

// ExportGratings stores the gratings that Evaluate would score, at one offset.
func (l Lab) ExportGratings(ctx context.Context, data Data, config EvaluationConfig, drawing Drawing, store GratingStore) (_ Export, err error) {
	switch err := config.Check(); {
	case err != nil:
		return Export{}, err
	case drawing.Size < 1 || drawing.Size > picture.MaxSize:
		return Export{}, ports.BadInput("the size must be from 1 to %d, not %d", picture.MaxSize, drawing.Size)
	case data.Test == nil:
		return Export{}, noCleanPictures(data)
	}
	g, err := l.findFigures(ctx, data, config, drawing.Size, drawing.Seed)
	if err != nil {
		return Export{}, err
	}
	set, conditions := g.set.Part(g.kept), g.battery.Gratings()
	export := Export{Data: data.Name, MNIST: data.MNIST, Drawing: drawing, Offset: config.Offset, Pictures: set.Len(), Classes: set.Classes(), Masks: g.masks}
	// Whoever loads them is told of their offset.
	g.set.Offset = 0
	export.Warnings = g.warnings(data)
	var pens []*stimuli.Pen
	for _, grating := range conditions {
		export.Conditions, pens = append(export.Conditions, grating.Name()), append(pens, stimuli.NewPen(grating.Moved(config.Offset), drawing.Size))
	}
	defer func() {
		if err != nil {
			store.Abandon()
		}
	}()
	if err := store.Start(set, export.Conditions); err != nil {
		return Export{}, err
	}
	err = l.onAllCores(ctx, "Gratings", set.Len(), len(conditions), func(index int) error {
		draw := set.Drawer(index)
		for i, pen := range pens {
			drawn, err := draw(pen)
			if err == nil {
				err = store.Save(export.Conditions[i], index, drawn)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Export{}, err
	}
	return export, store.Finish(export)
}
