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
		return render(size, false, s.abutting)
	}
	return s.scene.draw(size)
}

// Surface gives a colour stimulus's expected surface, in pure red on black.
func (s Stimulus) Surface(size int) picture.Picture {
	return render(size, false, func(x, y, _ float64) rgb {
		if s.surface(x, y) {
			return rgb{255, 0, 0}
		}
		return black
	})
}

// render draws at the next multiple of the published size and averages down, so that thin lines
// survive and a smaller picture is just what the measures make of the published one. Of a picture
// that is symmetric about both axes, it works out only a quarter.
func render(size int, symmetric bool, colour func(x, y, pixel float64) rgb) picture.Picture {
	side := (size + PublishedSize - 1) / PublishedSize * PublishedSize
	p, pixel := picture.New(side, side, 3), PublishedSize/float64(side)
	at := func(row, column int) *rgb { return (*rgb)(p.Pixels[3*(row*side+column):]) }
	for row := range side {
		for column := range side {
			switch {
			case symmetric && 2*row >= side:
				*at(row, column) = *at(side-1-row, column)
			case symmetric && 2*column >= side:
				*at(row, column) = *at(row, side-1-column)
			default:
				*at(row, column) = colour(place(column, pixel), place(row, pixel), pixel)
			}
		}
	}
	return p.ResizeArea(size, size)
}

func place(index int, pixel float64) float64 { return (float64(index)+0.5)*pixel - PublishedSize/2 }

const lineWidth = 4.28

// covered is the share of a pixel that lies on a line, at a distance from the line's middle.
func covered(distance, pixel float64) float64 {
	if math.Abs(distance) >= (lineWidth+pixel)/2 {
		return 0
	}
	return (min(distance+pixel/2, lineWidth/2) - max(distance-pixel/2, -lineWidth/2)) / pixel
}

// inked is the background's level under a share of black.
func inked(share float64) uint8 { return uint8(background*(1-share) + 0.5) }

func (s *Stimulus) abutting(x, y, pixel float64) rgb {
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
