package benchmark

import (
	"context"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// ShowClean shows the pictures as they are, and calls advance after each. Parts, which may be nil, keep the
// responses, and those that they have are not asked for again.
func ShowClean(ctx context.Context, observer ports.Observer, data ports.Dataset, parts ports.Parts, advance func(pictures int)) (Sheet, error) {
	sheet, err := newSheet(observer, data, []results.Form{{}})
	if err != nil {
		return Sheet{}, err
	}
	kept, err := keep(parts, sheet)
	if err != nil {
		return Sheet{}, err
	}
	return sheet, respondIn(ctx, kept.inChunks, observer, data.Len(), false, data.Picture, func(index int, response Response) error {
		sheet.note(index, 0, response.Logits)
		advance(1)
		return nil
	})
}

// Clean is the score of ShowClean.
func Clean(ctx context.Context, observer ports.Observer, data ports.Dataset, advance func(pictures int)) (results.Score, error) {
	sheet, err := ShowClean(ctx, observer, data, nil, advance)
	if err != nil {
		return results.Score{}, err
	}
	return sheet.score(0), nil
}
