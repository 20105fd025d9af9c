package thinning

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/picture"
)

const size, radius = 96, 30

func fromRing(pixel int) float64 {
	return math.Abs(math.Hypot(float64(pixel%size)-46.3, float64(pixel/size)-49.6) - radius)
}

func TestBandsBecomeOneClosedLineAlongTheirMiddle(t *testing.T) {
	for name, profile := range map[string]func(distance float64) float64{
		"soft":      func(d float64) float64 { return 0.02 + 0.9*math.Exp(-d*d/18) },
		"narrow":    func(d float64) float64 { return math.Exp(-d * d / 2) },
		"saturated": func(d float64) float64 { return min(1, 3*math.Exp(-d*d/8)) },
		"two-level": func(d float64) float64 { return max(0, math.Copysign(1, 2.5-d)) },
	} {
		band := picture.New(size, size, 1)
		for i := range band.Pixels {
			band.Pixels[i] = uint8(255 * profile(fromRing(i)))
		}
		label, count := Defaults().Apply(band), 0
		for i, level := range label.Pixels {
			if level == 0 {
				continue
			}
			if count++; level != band.Pixels[i] || fromRing(i) > 1 {
				t.Errorf("%s: a pixel of %d is %.1f from the middle", name, level, fromRing(i))
			}
		}
		// A circle one pixel wide has 4√2 pixels for each of its radius, or 8 with no diagonal steps.
		if count > 8*radius || leaks(label, 48*size+48) {
			t.Errorf("%s: the line has %d pixels, or a gap", name, count)
		}
		if again := Defaults().Apply(label); bytes.Count(again.Pixels, []byte{0}) > size*size-count*85/100 || leaks(again, 48*size+48) {
			t.Errorf("%s: thinning again spoils the line", name)
		}
	}
}

// leaks floods the blanks from a pixel, and reports whether that reaches the top row.
func leaks(label picture.Picture, from int) bool {
	filled := slices.Clone(label.Pixels)
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; at < size {
			return true
		} else if at < len(filled) && filled[at] == 0 {
			filled[at], queue = 1, append(queue, at-1, at+1, at-size, at+size)
		}
	}
	return false
}

func TestAStraightBandOfAnyWidthLeavesOnePixel(t *testing.T) {
	for width := 1; width <= 10; width++ {
		band := picture.New(32, 32, 1)
		for row := range slices.Chunk(band.Pixels, 32) {
			copy(row[10:], bytes.Repeat([]byte{200}, width))
		}
		for row := range slices.Chunk(Defaults().Apply(band).Pixels, 32) {
			if at := bytes.IndexByte(row, 200) - 10; bytes.Count(row, []byte{0}) != 31 || at != width/2 && at != (width-1)/2 {
				t.Fatalf("width %d gives %v", width, row)
			}
		}
	}
}

func TestTheFloorAloneChangesOnlyWhatIsBelowIt(t *testing.T) {
	levels := picture.Picture{Width: 2, Height: 2, Channels: 1, Pixels: []uint8{1, 25, 26, 255}}
	for floor, want := range map[float64][]uint8{0: {1, 25, 26, 255}, 0.1: {0, 0, 26, 255}, 1: {0, 0, 0, 255}} {
		if got := (Options{Floor: floor}).Apply(levels).Pixels; !bytes.Equal(got, want) {
			t.Errorf("floor %v gives %v", floor, got)
		}
	}
}
