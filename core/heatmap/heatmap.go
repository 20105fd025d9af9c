// Package heatmap draws Grad-CAM maps over the pictures that they explain.
package heatmap

import (
	"math"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Overlay lays one of the maps, [N, H, W], over a picture. The map is stretched to the picture, and
// goes from dark blue at zero to dark red at its own peak. A blank map is blue all over.
func Overlay(p picture.Picture, maps ports.Array, index int) picture.Picture {
	grey, overlay := p.Grey(), picture.New(p.Width, p.Height, 3)
	heat := enlarge(maps.Row(index), maps.Shape[2], maps.Shape[1], p.Width, p.Height)
	peak := max(slices.Max(heat), math.SmallestNonzeroFloat64)
	for at, level := range grey.Pixels {
		for channel := range 3 {
			// This is the colour scale "jet", which the paper's figures use.
			colour := min(max(1.5-math.Abs(4*heat[at]/peak-float64(3-channel)), 0), 1)
			overlay.Pixels[3*at+channel] = uint8(opacity*255*colour + (1-opacity)*float64(level) + 0.5)
		}
	}
	return overlay
}

const opacity = 0.6

// enlarge is bilinear, with pixels at half-way points, as in PyTorch's interpolate.
func enlarge(values []float32, width, height, toWidth, toHeight int) []float64 {
	enlarged := make([]float64, 0, toWidth*toHeight)
	for y := range toHeight {
		above, below, down := neighbours(y, height, toHeight)
		for x := range toWidth {
			left, right, across := neighbours(x, width, toWidth)
			along := func(row int) float64 {
				return (1-across)*float64(values[row*width+left]) + across*float64(values[row*width+right])
			}
			enlarged = append(enlarged, (1-down)*along(above)+down*along(below))
		}
	}
	return enlarged
}

func neighbours(at, from, to int) (before, after int, share float64) {
	place := max((float64(at)+0.5)*float64(from)/float64(to)-0.5, 0)
	before = int(place)
	return before, min(before+1, from-1), place - float64(before)
}
