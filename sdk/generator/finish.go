package generator

import (
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Crop takes the middle of images [N, H, W, C].
func Crop(images *sdk.Node, size int) *sdk.Node {
	return images.Slice(1, (images.Shape[1]-size)/2, size, 1).Slice(2, (images.Shape[2]-size)/2, size, 1)
}

// Finish turns one image's levels into bytes.
type Finish func(pixels []uint8, levels []float32)

// Pictures finishes images [N, H, W, C] on all cores.
func Pictures(images ports.Array, finish Finish) ([]picture.Picture, error) {
	pictures := make([]picture.Picture, images.Shape[0])
	return pictures, parallel.Each(context.Background(), len(pictures), func(i int) error {
		if !(ports.Array{Values: images.Row(i)}).Finite() {
			return ports.BadInput("a picture holds NaN or infinity: the features are far larger than those that the generator knows")
		}
		pictures[i] = picture.New(images.Shape[2], images.Shape[1], images.Shape[3])
		finish(pictures[i].Pixels, images.Row(i))
		return nil
	})
}

// Round keeps the levels as they are, within 0 to 255.
func Round(pixels []uint8, levels []float32) {
	for i, level := range levels {
		pixels[i] = uint8(min(max(level, 0), 255) + 0.5)
	}
}

// Stretch clips a percentage of the levels at each end, spreads the rest from 0 to 255, and rounds
// down: bdpy's clip_extreme and normalize_image. An image of one level is left as it is.
func Stretch(percent float64) Finish {
	return func(pixels []uint8, levels []float32) {
		low, high := percentile(levels, percent, 1), -percentile(levels, percent, -1)
		if low >= high {
			Round(pixels, levels)
			return
		}
		scale := 255 / (high - low)
		for i, level := range levels {
			switch level := float64(level); {
			case level >= high:
				pixels[i] = 255
			case level > low:
				pixels[i] = uint8((level - low) * scale)
			}
		}
	}
}

// percentile is NumPy's, of the values times a sign. It sorts only the few that are low enough to matter.
func percentile(values []float32, percent float64, sign float32) float64 {
	place := percent / 100 * float64(len(values)-1)
	needed, bound := int(place)+2, float32(math.Inf(1))
	lowest := make([]float32, 0, 4*needed)
	for _, value := range values {
		if value *= sign; value < bound {
			if lowest = append(lowest, value); len(lowest) == cap(lowest) {
				slices.Sort(lowest)
				lowest, bound = lowest[:needed], lowest[needed-1]
			}
		}
	}
	slices.Sort(lowest)
	below, above := float64(lowest[int(place)]), float64(lowest[min(needed, len(lowest))-1])
	return below + (above-below)*(place-math.Floor(place))
}
