package outline

import (
	"math"

	"github.com/percept-vision/percept/core/picture"
)

// blur is a Gaussian in integers. An enlarged picture's slope ripples from one source pixel to the
// next, which would double the outlines, so the Gaussian grows with the enlargement.
type blur struct {
	// taps runs from the centre outwards.
	taps []int32
	// spread is how far resizing has spread a sharp edge already, as a deviation in pixels.
	spread float64
}

// tapSum is about what the taps add up to. Its square times 255 fits an int32.
const tapSum = 2048

func newBlur(enlargement float64) blur {
	deviation := min(max(enlargement/2, 1), 16)
	b := blur{spread: math.Hypot(deviation, 0.33*enlargement)}
	for distance := range int(math.Ceil(2.5*deviation)) + 1 {
		b.taps = append(b.taps, int32(math.Round(tapSum*gaussian(float64(distance), deviation))))
	}
	return b
}

func gaussian(x, deviation float64) float64 {
	return math.Exp(-x*x/(2*deviation*deviation)) / (deviation * math.Sqrt(2*math.Pi))
}

// stepSlope is about the greatest difference over two pixels that an edge from black to white leaves.
func (b blur) stepSlope() float64 {
	return 255 * tapSum * tapSum * (gaussian(0.5, b.spread) * 2)
}

// apply smooths one channel of a square picture, and adds a border of one pixel. Beyond the
// picture, its outermost pixels repeat.
func (b blur) apply(p picture.Picture, channel int) []int32 {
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
func (b blur) weigh(out []int32, at func(distance int) []int32) {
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
