package illusion

import (
	"math"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// PublishedSize is the side of the authors' pictures, which span 12° of visual angle. All lengths
// here are in its pixels, and all places are from its middle, with y downwards.
const PublishedSize = 768

type rgb [3]uint8

const background = 128

var black, grey = rgb{}, rgb{background, background, background}

// CheckSize reports a side at which nothing can be drawn.
func CheckSize(size int) error {
	if size < 1 || size > picture.MaxSize {
		return ports.BadInput("the size must be from 1 to %d, not %d", picture.MaxSize, size)
	}
	return nil
}

// Draw gives the stimulus in RGB.
func (s Stimulus) Draw(size int) picture.Picture {
	if s.Geometry != nil {
		return render(size, s.abutting)
	}
	return s.scene.draw(size, grey)
}

// Surface gives a colour stimulus's expected surface, in pure red on black.
func (s Stimulus) Surface(size int) picture.Picture {
	return scene{{s.surface, rgb{255, 0, 0}}}.draw(size, black)
}

// render draws at the next multiple of the published size and averages down, so that thin lines
// survive and a smaller picture is just what the measures make of the published one.
func render(size int, colour func(x, y, pixel float64) rgb) picture.Picture {
	side := (size + PublishedSize - 1) / PublishedSize * PublishedSize
	p, pixel := picture.New(side, side, 3), PublishedSize/float64(side)
	for row := range side {
		for column := range side {
			*(*rgb)(p.Pixels[3*(row*side+column):]) = colour(place(column, pixel), place(row, pixel), pixel)
		}
	}
	return p.ResizeArea(size, size)
}

func place(index int, pixel float64) float64 { return (float64(index)+0.5)*pixel - PublishedSize/2 }

const lineWidth = 4.28

// covered is the share of a pixel that lies on a line, at a distance from the line's middle.
func covered(distance, pixel float64) float64 {
	return max(min(distance+pixel/2, lineWidth/2)-max(distance-pixel/2, -lineWidth/2), 0) / pixel
}

// inked is the background's level under a share of black.
func inked(share float64) uint8 { return uint8(background*(1-share) + 0.5) }

func (s Stimulus) abutting(x, y, pixel float64) rgb {
	// The published lines lie a little off the middle, each by its own amount.
	const inducerShift, realWidth = -0.15, 5
	var past, realShift float64
	switch s.Illusory {
	case 0:
		past, realShift = y, -0.5
	case 45:
		past, realShift = x+y, -1
	case 90:
		past, realShift = x, -0.5
	case 135:
		past = y - x
	}
	if s.Role == Positive && math.Abs(past-realShift) < realWidth/2.0 {
		return black
	}
	across := y
	if s.Inducer == 90 {
		across = x
	}
	// The two gratings' lines take turns, and the odd ones are before the boundary.
	step := PublishedSize / float64(s.Inducers+1)
	across += PublishedSize/2 - inducerShift
	nearest := int(across/step + 0.5)
	if nearest < 1 || nearest > s.Inducers || (nearest%2 == 1) != (past < 0) {
		return grey
	}
	level := inked(covered(across-float64(nearest)*step, pixel))
	return rgb{level, level, level}
}
