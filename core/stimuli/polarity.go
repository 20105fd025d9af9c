package stimuli

import (
	"github.com/percept-vision/percept/core/lists"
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
	lead := 0.0
	err := survey(data, func(grey picture.Picture) { lead += 2*lightBorder(grey) - 1 })
	return lead > 0, err
}

// BlackOnWhite reports whether a set is of silhouettes. It asks more than PolarityOf, which also
// holds for photographs on a light ground: two thirds of what is not white must be black.
func BlackOnWhite(data ports.Dataset) (bool, error) {
	const black, white = 64, 224
	lead, solid, marked := 0.0, 0, 0
	err := survey(data, func(grey picture.Picture) {
		lead += 2*lightBorder(grey) - 1
		for _, level := range grey.Pixels {
			if level < black {
				solid++
			}
			if level < white {
				marked++
			}
		}
	})
	return lead > 0 && 3*solid > 2*marked, err
}

// survey looks at enough pictures to judge a set, evenly spaced.
func survey(data ports.Dataset, look func(grey picture.Picture)) error {
	for _, index := range lists.Spread(data.Len(), 64) {
		source, err := data.Picture(index)
		if err != nil {
			return err
		}
		look(source.Grey())
	}
	return nil
}

// lightBorder is the share of a grey picture's border that is above mid-grey.
func lightBorder(grey picture.Picture) float64 {
	levels, light := border(grey), 0
	for _, level := range levels {
		light += int(level / 128)
	}
	return float64(light) / float64(len(levels))
}

// border lists the levels of a grey picture's outermost pixels.
func border(grey picture.Picture) (levels []uint8) {
	for y := range grey.Height {
		step := 1
		if y > 0 && y < grey.Height-1 {
			step = max(grey.Width-1, 1)
		}
		for x := 0; x < grey.Width; x += step {
			levels = append(levels, grey.Pixels[y*grey.Width+x])
		}
	}
	return levels
}

// LightOnDark returns a picture in grey, with its figure as the light part.
func (p Polarity) LightOnDark(source picture.Picture) picture.Picture {
	source = source.Grey()
	if p == LightFigure {
		return source
	}
	return source.Invert()
}
