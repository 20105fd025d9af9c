package measure

import (
	"math"
	"sync"
)

// The transform is scikit-image's radon with circle=True, of which the measure reads only the ten
// projections nearest the middle. Each is a fixed weighted sum of a few hundred pixels.
const (
	angles      = 180
	projections = 10
	// Whole weights make the sums exact, and the same on every processor.
	weightOne = 1 << 30
)

type tap struct {
	weight uint32
	pixel  uint16
}

// turned holds each pixel of a square beside that of the square turned by 90°, whose projections at
// the first 90 angles are the square's own at the others. Any uint16 indexes it with no check.
type turned [1 << 16][2]uint8

var turnedPool = sync.Pool{New: func() any { return new(turned) }}

// sinogram holds the projections at each orientation.
type sinogram [angles][projections]float64

// radon transforms squares of one odd side.
type radon struct {
	side int
	taps [angles / 2][projections][]tap
	// disk holds the first column within the disk, and the one past the last, for each row.
	disk [][2]int
	// rim is the transform of a disk of ones.
	rim *sinogram
}

func newRadon(side int) *radon {
	r, middle := &radon{side: side, disk: make([][2]int, side)}, side/2
	// The authors' disk lies one pixel above and to the left of the transform's middle.
	for row := range r.disk {
		if room := middle*middle - (row-middle+1)*(row-middle+1); room > 0 {
			reach := int(math.Sqrt(float64(room - 1)))
			r.disk[row] = [2]int{middle - 1 - reach, middle + reach}
		}
	}
	weights, touched := make([]float64, side*side), []int(nil)
	add := func(x, y int, weight float64) {
		if x >= 0 && x < side && y >= 0 && y < side && weight > 0 {
			if weights[y*side+x] == 0 {
				touched = append(touched, y*side+x)
			}
			weights[y*side+x] += weight
		}
	}
	for angle := range r.taps {
		sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
		for projection := range projections {
			across := float64(projection - projections/2)
			for along := -middle; along <= middle; along++ {
				x, y := float64(middle)+cos*across+sin*float64(along), float64(middle)-sin*across+cos*float64(along)
				left, top := math.Floor(x), math.Floor(y)
				x, y = x-left, y-top
				add(int(left), int(top), (1-x)*(1-y))
				add(int(left)+1, int(top), x*(1-y))
				add(int(left), int(top)+1, (1-x)*y)
				add(int(left)+1, int(top)+1, x*y)
			}
			taps := make([]tap, len(touched))
			for i, pixel := range touched {
				taps[i], weights[pixel] = tap{uint32(weights[pixel]*weightOne + 0.5), uint16(pixel)}, 0
			}
			r.taps[angle][projection], touched = taps, touched[:0]
		}
	}
	ones := make([]uint8, side)
	for i := range ones {
		ones[i] = 1
	}
	r.rim, _, _ = r.transform(ones, 0)
	return r
}

// transform reads the disk of a square whose rows are stride apart. It also gives the disk's mean
// level, and tells whether all its pixels are the same.
func (r *radon) transform(levels []uint8, stride int) (_ *sinogram, mean float64, blank bool) {
	square := turnedPool.Get().(*turned)
	defer turnedPool.Put(square)
	clear(square[:r.side*r.side])
	sum, count, differences, one := 0, 0, uint8(0), levels[r.side/2*(stride+1)]
	for row, span := range r.disk {
		for i, level := range levels[row*stride:][span[0]:span[1]] {
			column := span[0] + i
			square[uint16(row*r.side+column)][0], square[uint16(column*r.side+r.side-1-row)][1] = level, level
			sum, differences = sum+int(level), differences|(level^one)
		}
		count += span[1] - span[0]
	}
	var s sinogram
	for angle := range r.taps {
		for projection, taps := range r.taps[angle] {
			// Rays at an angle of 0 are vertical.
			s[angle+angles/2][projection], s[angle][projection] = square.project(taps)
		}
	}
	return &s, float64(sum) / float64(count), differences == 0
}

func (t *turned) project(taps []tap) (float64, float64) {
	var plain, rotated int64
	for _, tap := range taps {
		plain += int64(tap.weight) * int64(t[tap.pixel][0])
		rotated += int64(tap.weight) * int64(t[tap.pixel][1])
	}
	return float64(plain) / weightOne, float64(rotated) / weightOne
}
