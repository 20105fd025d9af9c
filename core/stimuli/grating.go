package stimuli

import (
	"fmt"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// PublishedSize is the side of Fan and Zeng's gratings. Scores at another size are not comparable
// with published ones.
const PublishedSize = 224

// Direction is the way that a grating's lines run.
type Direction string

// The directions, under Fan and Zeng's names.
const (
	Horizontal Direction = "hor"
	Vertical   Direction = "ver"
	// UpperLeft lines run from the upper left to the lower right.
	UpperLeft Direction = "ul"
	// UpperRight lines run from the upper right to the lower left.
	UpperRight Direction = "ur"
)

// phaseSteps holds the change of phase from one row, and from one column, to the next.
var phaseSteps = map[Direction][2]int{Horizontal: {1, 0}, Vertical: {0, 1}, UpperLeft: {-1, 1}, UpperRight: {1, 1}}

// Grating is an abutting grating (Fan and Zeng 2023): white lines one pixel wide on black, which
// are shifted by half their interval where they cross a figure.
type Grating struct {
	// Interval is the period of the lines in pixels, an even number from 2.
	Interval  int
	Direction Direction
	// Offset moves all the lines by this many pixels, and leaves the figure where it is.
	Offset int
}

// Conditions lists the 24 published gratings, by interval and then by direction.
func Conditions() []Grating {
	var all []Grating
	for interval := 4; interval <= 14; interval += 2 {
		for _, direction := range []Direction{Horizontal, Vertical, UpperLeft, UpperRight} {
			all = append(all, Grating{Interval: interval, Direction: direction})
		}
	}
	return all
}

// Name is the condition's name in the published data, such as "ag_i4_hor". The offset is no part of it.
func (g Grating) Name() string { return fmt.Sprintf("ag_i%d_%s", g.Interval, g.Direction) }

// Moved returns the grating with its lines some pixels further on.
func (g Grating) Moved(pixels int) Grating {
	g.Offset += pixels
	return g
}

// Textures returns the lines in a figure and in its ground, at size × size. With the phase
//
//	p = (a·row + b·column − Offset) mod Interval,
//
// a pixel is white where p = 0 in the figure or p = Interval/2 in the ground.
func (g Grating) Textures(size int) ports.Textures {
	return ports.Textures{Inside: g.lines(size), Outside: g.Moved(g.Interval / 2).lines(size)}
}

func (g Grating) lines(size int) picture.Picture {
	lines, steps := picture.New(size, size, 1), phaseSteps[g.Direction]
	for y := range size {
		for x := range size {
			if (steps[0]*y+steps[1]*x-g.Offset)%g.Interval == 0 {
				lines.Pixels[y*size+x] = 255
			}
		}
	}
	return lines
}

// Draw returns a grey picture of the figure's size.
func (g Grating) Draw(figure Figure) picture.Picture {
	return figure.Fill(g.Textures(figure.Mask.Width))
}
