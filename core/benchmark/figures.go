package benchmark

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// figureChunk is how many sources share one transfer of the textures.
const figureChunk = 128

// respondToFigures shows the figure of every picture in every pair of textures.
func respondToFigures(ctx context.Context, inChunks chunker, observer ports.Observer, figures ports.Dataset, textures []ports.Textures, note ports.FigureNote) error {
	return inChunks(figures.Len(), figureChunk, figures.Picture, func(start int, sources []picture.Picture) error {
		return observeFigures(ctx, observer, sources, textures, func(source, pair int, logits []float32) error {
			return note(start+source, pair, logits)
		})
	})
}

// observeFigures makes any observer a ports.FigureObserver, and checks its logits.
func observeFigures(ctx context.Context, observer ports.Observer, sources []picture.Picture, textures []ports.Textures, note ports.FigureNote) error {
	if drawing, ok := observer.(ports.FigureObserver); ok {
		classes := []int{len(observer.Classes())}
		return drawing.ObserveFigures(ctx, sources, textures, func(source, pair int, logits []float32) error {
			if err := checkOutput(ports.OutputLogits, ports.Array{Shape: []int{len(logits)}, Values: logits}, classes); err != nil {
				return err
			}
			return note(source, pair, logits)
		})
	}
	return respondToDrawn(ctx, InChunks, observer, len(sources), len(textures), func(source int) drawer {
		figure := sync.OnceValue(func() stimuli.Figure { return stimuli.NewFigure(sources[source], observer.Size()) })
		return func(pair int) (picture.Picture, error) { return figure().Fill(textures[pair]), nil }
	}, note)
}

// drawer draws one picture in any form. It is safe for concurrent use.
type drawer func(form int) (picture.Picture, error)

// respondToDrawn shows count pictures in so many forms each, drawn on the host.
func respondToDrawn(ctx context.Context, inChunks chunker, observer ports.Observer, count, forms int, start func(index int) drawer, note ports.FigureNote) error {
	drawers := make([]atomic.Pointer[drawer], count)
	draw := func(stimulus int) (picture.Picture, error) {
		shared := &drawers[stimulus/forms]
		if shared.Load() == nil {
			shared.CompareAndSwap(nil, new(start(stimulus/forms)))
		}
		return (*shared.Load())(stimulus % forms)
	}
	return respondIn(ctx, inChunks, observer, count*forms, false, draw, func(stimulus int, response Response) error {
		if stimulus%forms == forms-1 { // its figure is needed no more
			drawers[stimulus/forms].Store(nil)
		}
		return note(stimulus/forms, stimulus%forms, response.Logits)
	})
}
