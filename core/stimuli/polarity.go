package stimuli

import (
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Polarity says which part of a picture is its figure.
type Polarity bool

// The polarities: that of MNIST's digits, and that of silhouettes.
const (
	LightFigure Polarity = false
	DarkFigure  Polarity = true
)

// PolarityOf takes the ground to be what most of the borders show, in pictures from all over a set.
// One picture cannot tell: a silhouette may cover most of its own border.
func PolarityOf(data ports.Dataset) (Polarity, error) {
	const enough = 64
	count, light := min(data.Len(), enough), 0.0
	for i := range count {
		source, err := data.Picture(i * data.Len() / count)
		if err != nil {
			return LightFigure, err
		}
		light += lightBorder(source.Grey())
	}
	return 2*light > float64(count), nil
}

// lightBorder is the share of a grey picture's border that is above mid-grey.
func lightBorder(source picture.Picture) float64 {
	light, border := 0, 0
	for y := range source.Height {
		step := 1
		if y > 0 && y < source.Height-1 {
			step = max(source.Width-1, 1)
		}
		for x := 0; x < source.Width; x += step {
			light, border = light+int(source.Pixels[y*source.Width+x]/128), border+1
		}
	}
	return float64(light) / float64(border)
}

// LightOnDark returns a picture in grey, with its figure as the light part.
func (p Polarity) LightOnDark(source picture.Picture) picture.Picture {
	source = source.Grey()
	if p == LightFigure {
		return source
	}
	inverted := picture.New(source.Width, source.Height, 1)
	for i, level := range source.Pixels {
		inverted.Pixels[i] = 255 - level
	}
	return inverted
}
