package stimuli

import (
	"slices"

	"github.com/percept-vision/percept/core/picture"
)

// Otsu returns the level that best divides a grey picture in two, with the light part above it: the
// lowest at which the variance between the parts is greatest (Otsu 1979). A flat picture gives its level.
func Otsu(grey picture.Picture) uint8 {
	var counts [256]float64
	var sum float64
	for _, level := range grey.Pixels {
		counts[level]++
	}
	for level, count := range counts {
		sum += count * float64(level)
	}
	threshold, best := grey.Pixels[0], 0.0
	var dark, darkSum float64
	for level, count := range counts {
		dark, darkSum = dark+count, darkSum+count*float64(level)
		light := float64(len(grey.Pixels)) - dark
		if count == 0 || light == 0 {
			continue
		}
		apart := darkSum/dark - (sum-darkSum)/light
		if variance := dark * light * (apart * apart); variance > best {
			threshold, best = uint8(level), variance
		}
	}
	return threshold
}

// OtsuMask is white where a picture is above Otsu's level.
func OtsuMask(source picture.Picture) picture.Picture {
	grey := source.Grey()
	return grey.Above(Otsu(grey))
}

// The filter's limits, in percent. They were chosen by looking at the masks of Fashion-MNIST's first
// 3,000 training pictures, before any score. To change one is to make another benchmark.
const (
	leastCovered = 85
	leastJoined  = 60
)

// GoodOtsuMask is the filter for bad masks. It rejects one that is empty, that misses much of the
// object, or that falls into pieces. The picture is grey, and light on dark.
func GoodOtsuMask(grey picture.Picture) bool {
	threshold := Otsu(grey)
	area, largest := pieces(grey.Above(threshold))
	return area > 0 && 100*area >= leastCovered*(area+missed(grey, threshold)) && 100*largest >= leastJoined*area
}

// missed counts the pixels that are not above the threshold, though they and their eight neighbours
// stand out from the ground by over a quarter of the way to it. Asking this of the neighbours spares
// the soft rim that every object has.
func missed(grey picture.Picture, threshold uint8) (count int) {
	levels := border(grey)
	slices.Sort(levels)
	ground := int(levels[len(levels)/4])
	for y := 1; y < grey.Height-1; y++ {
		for x := 1; x < grey.Width-1; x++ {
			at := y*grey.Width + x
			if grey.Pixels[at] > threshold {
				continue
			}
			darkest := grey.Pixels[at]
			for _, centre := range [3]int{at - grey.Width, at, at + grey.Width} {
				darkest = min(darkest, slices.Min(grey.Pixels[centre-1:centre+2]))
			}
			if 4*(int(darkest)-ground) > int(threshold)-ground {
				count++
			}
		}
	}
	return count
}

// pieces gives the area of a mask and that of its largest piece, where corners join. It erases the mask.
func pieces(mask picture.Picture) (area, largest int) {
	var frontier []int32
	for start, level := range mask.Pixels {
		if level == 0 {
			continue
		}
		size := 0
		mask.Pixels[start], frontier = 0, append(frontier, int32(start))
		for ; len(frontier) > 0; size++ {
			y, x := int(frontier[0])/mask.Width, int(frontier[0])%mask.Width
			frontier = frontier[1:]
			for row := max(y-1, 0); row <= min(y+1, mask.Height-1); row++ {
				for at := row*mask.Width + max(x-1, 0); at <= row*mask.Width+min(x+1, mask.Width-1); at++ {
					if mask.Pixels[at] != 0 {
						mask.Pixels[at], frontier = 0, append(frontier, int32(at))
					}
				}
			}
		}
		area, largest = area+size, max(largest, size)
	}
	return area, largest
}
