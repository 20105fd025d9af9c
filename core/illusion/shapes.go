package illusion

import (
	"math"

	"github.com/percept-vision/percept/core/picture"
)

// A shape tells whether a place is inside it. The authors' drawing program inked every pixel that an
// outline touched, so bars and discs reach half a published pixel further along each axis.
type shape func(x, y float64) bool

type layer struct {
	shape
	colour rgb
}

// A scene is painted on grey from first to last, and is symmetric about both axes.
type scene []layer

func (s scene) draw(size int) picture.Picture {
	return render(size, true, func(x, y, _ float64) rgb {
		for i := len(s) - 1; i >= 0; i-- {
			if s[i].shape(x, y) {
				return s[i].colour
			}
		}
		return grey
	})
}

// bars cross in the middle, along the axes and, if asked, along the diagonals.
func bars(halfLength, halfWidth float64, diagonals bool) shape {
	return func(x, y float64) bool {
		far, near := math.Abs(x), math.Abs(y)
		if far < near {
			far, near = near, far
		}
		return far-0.5 < halfLength && near-0.5 < halfWidth ||
			diagonals && far-near-1 < halfWidth*math.Sqrt2 && far+near-1 < halfLength*math.Sqrt2 && far-0.5 < (halfLength+halfWidth)/math.Sqrt2
	}
}

// discs are centred on (±offset, ±offset).
func discs(offset, radius float64) shape {
	// A drawing program's circle is four Bézier curves, which bulge a little between the axes.
	bulged := radius * 1.00014
	return func(x, y float64) bool {
		x, y = math.Abs(math.Abs(x)-offset)-0.5, math.Abs(math.Abs(y)-offset)-0.5
		return x < radius && y < radius && x*x+y*y < bulged*bulged
	}
}

func square(half float64) shape {
	return func(x, y float64) bool { return math.Abs(x) < half && math.Abs(y) < half }
}

func (s shape) and(other shape) shape {
	return func(x, y float64) bool { return s(x, y) && other(x, y) }
}
