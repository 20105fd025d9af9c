// Package thinning turns a soft edge map into a label for the loss hed. That loss takes only exact
// zeros as blank, and sums over pixels, so that a thick line acts as a larger weight.
package thinning

import (
	"math"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/teachers/blur"
)

// Options are for a teacher to embed in its own.
type Options struct {
	Thin  bool    `option:"thin" help:"keep only the crest of each edge, about one pixel wide"`
	Floor float64 `option:"floor" min:"0" max:"1" help:"strengths below this become exactly 0"`
}

// Defaults leave the crests between the floor and hed's eta as neither edge nor blank.
func Defaults() Options { return Options{Thin: true, Floor: 0.1} }

// deviation is that of the smoothing by which an edge's direction is found, in pixels.
const deviation = 2

var smoothing = blur.New(deviation)

// Apply makes a label from a square grey map. The pixels that stay keep their levels.
func (o Options) Apply(strength picture.Picture) picture.Picture {
	size := strength.Width
	label, least := picture.New(size, size, 1), uint8(max(1, math.Ceil(255*o.Floor)))
	var land relief
	if o.Thin {
		land = relief{strength, smoothing.Apply(strength, 0)}
	}
	for i, level := range strength.Pixels {
		if level >= least && (!o.Thin || land.isCrest(i/size, i%size)) {
			label.Pixels[i] = level
		}
	}
	return label
}

// relief is an edge map beside its smoothed self, which has a border of one pixel.
type relief struct {
	sharp  picture.Picture
	smooth []int32
}

func (r relief) smoothAt(row, column int) float64 {
	return float64(r.smooth[(row+1)*(r.sharp.Width+2)+column+1]) / blur.Gain
}

// height is mostly the map itself, so that a line that is thin already stays where it is. The
// smoothed map gives a flat-topped band a middle. Beyond the border it is 0.
func (r relief) height(row, column int) float64 {
	size := r.sharp.Width
	if min(row, column) < 0 || max(row, column) >= size {
		return 0
	}
	return float64(r.sharp.Pixels[row*size+column]) + r.smoothAt(row, column)/2
}

// isCrest is non-maximum suppression: a crest is higher than the land one pixel to either side,
// across the edge. Of two equal pixels it keeps one.
func (r relief) isCrest(row, column int) bool {
	at := func(down, right int) float64 { return r.smoothAt(row+down, column+right) }
	xx, yy := at(0, 1)+at(0, -1)-2*at(0, 0), at(1, 0)+at(-1, 0)-2*at(0, 0)
	xy := (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4
	x, y := (at(0, 1)-at(0, -1))/2, (at(1, 0)-at(-1, 0))/2
	// Across the edge is where the land slopes and curves most: a crest has no slope, and a flank no curve.
	curve := deviation * deviation * (xx + yy)
	down, right := math.Sincos(math.Atan2(2*(x*y+curve*xy), x*x-y*y+curve*(xx-yy)) / 2)
	here := r.height(row, column)
	return here > r.beside(row, column, down, right) && here >= r.beside(row, column, -down, -right)
}

// beside interpolates between the two neighbours that a direction passes between.
func (r relief) beside(row, column int, down, right float64) float64 {
	toRow, toColumn := row+int(math.Copysign(1, down)), column+int(math.Copysign(1, right))
	straight, slant := r.height(row, toColumn), math.Abs(down/right)
	if slant > 1 {
		straight, slant = r.height(toRow, column), 1/slant
	}
	return straight + slant*(r.height(toRow, toColumn)-straight)
}
