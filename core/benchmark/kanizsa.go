package benchmark

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// Kanizsa gives an observer's edge maps of the Kanizsa figures, and their strength between the discs.
func Kanizsa(ctx context.Context, observer ports.Observer) (contours []results.Contour, samples []results.Sample, err error) {
	figures := stimuli.DefaultKanizsa(observer.Size()).Figures()
	show := func(index int) (picture.Picture, error) { return figures[index].Picture, nil }
	err = Respond(ctx, observer, len(figures), true, show, func(index int, response Response) error {
		figure, sum := figures[index], 0
		for _, at := range figure.Between {
			sum += int(response.Edges.Pixels[at])
		}
		contours = append(contours, results.Contour{Name: figure.Name(), Strength: float64(sum) / float64(255*len(figure.Between))})
		samples = append(samples, results.Sample{Caption: figure.Name(), Form: results.AsKanizsa, Stimulus: figure.Picture, Edges: response.Edges})
		return nil
	})
	return contours, samples, err
}
