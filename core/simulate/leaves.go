package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/picture"
)

// Leaves are dead-leaves scenes: coloured discs with dark rims, and dark twigs, dropped on each other.
// The rims tie contours to dark lines, as shadows do, so that a linear decoder can learn where
// contours are. No scene has a grating. Each follows from the seed, the set's name and its number.
func Leaves(set string, count, size int, seed uint64) features.Pictures {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%s%06d", set, i+1)
	}
	return features.Pictures{Names: names, Read: func(index int) (picture.Picture, error) {
		return scene(size, randomFor(seed, names[index])), nil
	}}
}

// Lengths are shares of the picture's side.
const (
	smallestRadius, largestRadius = 0.05, 0.45
	thinnestLine, thickestLine    = 0.005, 0.015
	fewestThings, mostThings      = 4, 16
	twigShare                     = 0.6
)

type colour [3]float64

type canvas struct{ picture.Picture }

func scene(size int, random *rand.Rand) picture.Picture {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	paint := func() (c colour) {
		level, saturation := between(112, 144), 80*math.Pow(random.Float64(), 4)
		for i := range c {
			c[i] = min(max(level+saturation*between(-1, 1), 0), 255)
		}
		return c
	}
	c, side := canvas{picture.New(size, size, 3)}, float64(size)
	c.stroke(0, 0, 0, 0, 2*side, paint())
	for range fewestThings + random.IntN(mostThings-fewestThings+1) {
		x, y, line := between(0, side), between(0, side), side*between(thinnestLine, thickestLine)
		radius := side * smallestRadius * math.Pow(largestRadius/smallestRadius, random.Float64())
		if random.Float64() < twigShare {
			sin, cos := math.Sincos(between(0, math.Pi))
			c.stroke(x, y, 2*radius*cos, 2*radius*sin, line/2, colour{})
			continue
		}
		c.stroke(x, y, 0, 0, radius+line, colour{})
		c.stroke(x, y, 0, 0, radius, paint())
	}
	return c.Picture
}

// stroke paints all that is within a radius of the segment from (x, y) - (dx, dy) to (x, y) + (dx, dy), with soft edges.
func (c canvas) stroke(x, y, dx, dy, radius float64, paint colour) {
	span := func(centre, reach float64) (first, end int) {
		return max(0, int(centre-math.Abs(reach)-radius-1)), min(c.Width, int(centre+math.Abs(reach)+radius+2))
	}
	left, right := span(x, dx)
	top, bottom := span(y, dy)
	inverse, outer := 1/max(dx*dx+dy*dy, 1e-9), (radius+0.5)*(radius+0.5)
	for row := top; row < bottom; row++ {
		for column := left; column < right; column++ {
			px, py := float64(column)+0.5-x, float64(row)+0.5-y
			if dx != 0 || dy != 0 {
				along := min(max((px*dx+py*dy)*inverse, -1), 1)
				px, py = px-along*dx, py-along*dy
			}
			if square := px*px + py*py; square < outer {
				covered, pixel := min(radius+0.5-math.Sqrt(square), 1, 2*radius), c.Pixels[3*(row*c.Width+column):][:3]
				for i, level := range pixel {
					pixel[i] = uint8(float64(level) + covered*(paint[i]-float64(level)) + 0.5)
				}
			}
		}
	}
}
