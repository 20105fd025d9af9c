// Package stimuli draws illusions from ordinary pictures.
package stimuli

import "github.com/percept-vision/percept/core/picture"

// Polarity says which pixels of a picture are its figure.
type Polarity bool

// The polarities.
const (
	// LightFigure is a figure above mid-grey, such as an MNIST digit.
	LightFigure Polarity = false
	// DarkFigure is a figure below mid-grey, such as a silhouette.
	DarkFigure Polarity = true
)

// Figure divides a square into figure and ground. One serves every grating, and it is safe for
// concurrent use.
type Figure struct {
	size int
	// inside is 255 in the figure and 0 in the ground.
	inside []uint8
}

// NewFigure resizes a picture bilinearly to size × size and splits it at mid-grey. The arithmetic
// is in whole numbers, so every processor finds the same figure.
func NewFigure(source picture.Picture, size int, polarity Polarity) Figure {
	source = source.Grey()
	figure := Figure{size, make([]uint8, size*size)}
	// Each axis weighs in units of 1/(2 size), so mid-grey is 127.5 (2 size)².
	midGrey, sign := 510*int64(size)*int64(size), int64(1)
	if polarity == DarkFigure {
		sign = -1
	}
	columns, blended := neighbours(source.Width, size), make([]int64, source.Width)
	for y, row := range neighbours(source.Height, size) {
		above, below := source.Pixels[row.before*source.Width:], source.Pixels[row.after*source.Width:]
		for x := range blended {
			blended[x] = row.blend(int64(above[x]), int64(below[x]))
		}
		for x, column := range columns {
			if sign*(column.blend(blended[column.before], blended[column.after])-midGrey) > 0 {
				figure.inside[y*size+x] = 255
			}
		}
	}
	return figure
}

// pair is the two source pixels on either side of a new pixel's centre.
type pair struct {
	before, after             int
	beforeWeight, afterWeight int64
}

func (p pair) blend(before, after int64) int64 { return p.beforeWeight*before + p.afterWeight*after }

// neighbours puts pixel centres at half-integers, as PyTorch does without align_corners.
func neighbours(from, to int) []pair {
	pairs, unit := make([]pair, to), 2*to
	for i := range pairs {
		centre := max((2*i+1)*from-to, 0)
		before, past := centre/unit, centre%unit
		pairs[i] = pair{before, min(before+1, from-1), int64(unit - past), int64(past)}
	}
	return pairs
}
