package benchmark

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// figureChunk is how many sources share one transfer of the textures.
const figureChunk = 128

// respondToFigures shows the figure of every picture in every pair of textures.
func respondToFigures(ctx context.Context, observer ports.Observer, data ports.Dataset, polarity stimuli.Polarity, textures []ports.Textures, note ports.FigureNote) error {
	drawing, ok := observer.(ports.FigureObserver)
	if !ok {
		drawing = drawnOnHost{observer}
	}
	read := func(index int) (picture.Picture, error) {
		source, err := data.Picture(index)
		if err != nil {
			return source, err
		}
		return polarity.LightOnDark(source), nil
	}
	classes := []int{len(observer.Classes())}
	return inChunks(data.Len(), figureChunk, read, func(start int, sources []picture.Picture) error {
		return drawing.ObserveFigures(ctx, sources, textures, func(source, pair int, logits []float32) error {
			if err := checkOutput(ports.OutputLogits, ports.Array{Shape: []int{len(logits)}, Values: logits}, classes); err != nil {
				return err
			}
			return note(start+source, pair, logits)
		})
	})
}

// drawnOnHost makes any observer a ports.FigureObserver.
type drawnOnHost struct{ ports.Observer }

func (o drawnOnHost) ObserveFigures(ctx context.Context, sources []picture.Picture, textures []ports.Textures, note ports.FigureNote) error {
	var figure stimuli.Figure
	pairs := len(textures)
	draw := func(index int) (picture.Picture, error) {
		if index%pairs == 0 {
			figure = stimuli.NewFigure(sources[index/pairs], o.Size())
		}
		return figure.Fill(textures[index%pairs]), nil
	}
	return Respond(ctx, o.Observer, len(sources)*pairs, false, draw, func(index int, response Response) error {
		return note(index/pairs, index%pairs, response.Logits)
	})
}
