// Package blur smooths pictures for the teachers. It works in integers, so that a mirrored picture
// gives exactly the mirrored result.
package blur

import (
	"math"

	"github.com/percept-vision/percept/core/picture"
)

// Gain is about how much Apply multiplies the levels by. Times 255, it fits an int32.
const Gain = tapSum * tapSum

// tapSum is about what the taps add up to.
const tapSum = 2048

// Blur is a Gaussian.
type Blur struct {
	// taps runs from the centre outwards.
	taps []int32
}

// New takes a deviation of 1 to 16 pixels.
func New(deviation float64) (b Blur) {
	for distance := range int(math.Ceil(2.5*deviation)) + 1 {
		b.taps = append(b.taps, int32(math.Round(tapSum*Gaussian(float64(distance), deviation))))
	}
	return b
}

// Gaussian is the normal density.
func Gaussian(x, deviation float64) float64 {
	return math.Exp(-x*x/(2*deviation*deviation)) / (deviation * math.Sqrt(2*math.Pi))
}

// Apply smooths one channel of a square picture, and adds a border of one pixel. Beyond the
// picture, its outermost pixels repeat.
func (b Blur) Apply(p picture.Picture, channel int) []int32 {
	size, reach := p.Width, len(b.taps)
	stride := size + 2
	inside := func(i int) int { return min(max(i, 0), size-1) }
	line, across, smooth := make([]int32, size+2*reach), make([]int32, size*stride), make([]int32, stride*stride)
	for row := range size {
		for i := range line {
			line[i] = int32(p.Pixels[(row*size+inside(i-reach))*p.Channels+channel])
		}
		b.weigh(across[row*stride:][:stride], func(distance int) []int32 { return line[reach-1+distance:] })
	}
	for row := range stride {
		b.weigh(smooth[row*stride:][:stride], func(distance int) []int32 { return across[inside(row-1+distance)*stride:] })
	}
	return smooth
}

// weigh sums the lines at each distance to either side.
func (b Blur) weigh(out []int32, at func(distance int) []int32) {
	for i, value := range at(0)[:len(out)] {
		out[i] = b.taps[0] * value
	}
	for distance := 1; distance < len(b.taps); distance++ {
		tap, before, after := b.taps[distance], at(-distance)[:len(out)], at(distance)[:len(out)]
		for i := range out {
			out[i] += tap * (before[i] + after[i])
		}
	}
}
