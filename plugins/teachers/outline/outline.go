// Package outline is an edge teacher without weights. It marks the pixels where the slope of the
// resized and smoothed picture peaks across an edge, as Canny's detector does.
//
// All its arithmetic is in integers, so a mirrored picture gives exactly the mirrored label.
package outline

import (
	"math"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/teachers/blur"
	"github.com/percept-vision/percept/sdk"
)

// Plugin is the teacher "outline".
var Plugin = sdk.Teacher(
	sdk.Info{Name: "outline", Version: "1.0.0", Summary: "Outlines one pixel wide, from the picture's own contrast; needs no weights"},
	options{Floor: 0.15},
	label,
)

type options struct {
	Floor float64 `option:"floor" min:"0.01" max:"1" help:"least contrast that is an edge, where black against white is 1"`
}

func label(source picture.Picture, size int, o options) (picture.Picture, error) {
	// An enlarged picture's slope ripples from one source pixel to the next, which would double the
	// outlines, so the Gaussian grows with the enlargement.
	enlargement := float64(size) / float64(min(source.Width, source.Height))
	deviation := min(max(enlargement/2, 1), 16)
	resized, smoothing, slopes := source.Resize(size, size), blur.New(deviation), newField(size)
	for channel := range resized.Channels {
		slopes.raise(smoothing.Apply(resized, channel))
	}
	// Resizing has spread a sharp edge already.
	return slopes.peaks(o.Floor * stepSlope(math.Hypot(deviation, 0.33*enlargement))), nil
}

// stepSlope is about the greatest difference over two pixels that an edge from black to white leaves
// when it is spread by this deviation.
func stepSlope(spread float64) float64 { return 255 * blur.Gain * (blur.Gaussian(0.5, spread) * 2) }

// field holds the steepest slope of any channel at each pixel. It has a border of zeros.
type field struct {
	size int
	// strength is the squared slope.
	strength []int64
	// uphill is the offset of the brighter neighbour, along the axis nearer to the slope.
	uphill []int32
}

func newField(size int) field {
	cells := (size + 2) * (size + 2)
	return field{size, make([]int64, cells), make([]int32, cells)}
}

// raise takes in a smoothed channel, which has a border too.
func (f field) raise(smooth []int32) {
	stride := f.size + 2
	for row := 1; row <= f.size; row++ {
		for i := row*stride + 1; i <= row*stride+f.size; i++ {
			across, down := int64(smooth[i+1]-smooth[i-1]), int64(smooth[i+stride]-smooth[i-stride])
			if strength := across*across + down*down; strength > f.strength[i] {
				slope, step := across, int32(1)
				if down*down > across*across {
					slope, step = down, int32(stride)
				}
				if slope < 0 {
					step = -step
				}
				f.strength[i], f.uphill[i] = strength, step
			}
		}
	}
}

// peaks draws the outlines. Of two pixels with equal slopes, it marks the brighter.
func (f field) peaks(leastSlope float64) picture.Picture {
	label, least := picture.New(f.size, f.size, 1), int64(leastSlope*leastSlope)
	for row := range f.size {
		for column := range f.size {
			i := (row+1)*(f.size+2) + column + 1
			if strength, uphill := f.strength[i], int(f.uphill[i]); strength >= least && strength > f.strength[i+uphill] && strength >= f.strength[i-uphill] {
				label.Pixels[row*f.size+column] = 255
			}
		}
	}
	return label
}
