package precomputed

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/picture"
)

// strengthOf gives how far each pixel is from the background in the channel where it is farthest,
// so that a blue line counts as much as a white one.
func strengthOf(drawing picture.Picture, ink string) (picture.Picture, error) {
	strength := picture.New(drawing.Width, drawing.Height, 1)
	if ink == inkAuto {
		bright := 0
		for _, level := range drawing.Pixels {
			bright += int(level >> 7)
		}
		// Edges are the lesser part of a picture, but near a half that is no evidence.
		switch all := len(drawing.Pixels); {
		case 3*bright >= 2*all:
			ink = inkDark
		case 3*bright > all:
			return strength, fmt.Errorf("%d%% of it is bright, so its edges could be light or dark: if it is an edge label, set the option ink", 100*bright/all)
		}
	}
	for i := range strength.Pixels {
		pixel := drawing.Pixels[i*drawing.Channels:][:drawing.Channels]
		if ink == inkDark {
			strength.Pixels[i] = 255 - slices.Min(pixel)
		} else {
			strength.Pixels[i] = slices.Max(pixel)
		}
	}
	return strength, nil
}

// fit resizes a map. It shrinks by the maximum, since averaging would fade a thin line into a blank.
func fit(strength picture.Picture, size int) picture.Picture {
	if strength.Width <= size && strength.Height <= size {
		return strength.Resize(size, size)
	}
	small := picture.New(min(strength.Width, size), min(strength.Height, size), 1)
	cell := func(at, from, to int) int { return (2*at + 1) * to / (2 * from) }
	for row := range strength.Height {
		into := small.Pixels[cell(row, strength.Height, small.Height)*small.Width:]
		for column, level := range strength.Pixels[row*strength.Width:][:strength.Width] {
			at := cell(column, strength.Width, small.Width)
			into[at] = max(into[at], level)
		}
	}
	return small.Resize(size, size)
}
