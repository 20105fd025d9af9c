package stimuli

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/picture"
)

func TestDrawFollowsTheRuleAtAnyOffsetAndSize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rule := map[Direction]func(row, column int) int{
		"hor": func(row, _ int) int { return row },
		"ver": func(_, column int) int { return column },
		"ul":  func(row, column int) int { return column - row },
		"ur":  func(row, column int) int { return column + row },
	}
	for range 20 {
		size := 1 + random.IntN(40)
		source := picture.New(size, size, 1)
		for i := range source.Pixels {
			source.Pixels[i] = uint8(126 + random.IntN(4))
		}
		for _, grating := range Conditions() {
			offset := random.IntN(61) - 30
			for i, got := range grating.Moved(offset).Draw(NewFigure(source, size)).Pixels {
				phase := (rule[grating.Direction](i/size, i%size) - offset + 100*grating.Interval) % grating.Interval
				inside, want := source.Pixels[i] > 127, uint8(0)
				if inside && phase == 0 || !inside && phase == grating.Interval/2 {
					want = 255
				}
				if got != want {
					t.Fatalf("%s at offset %d and size %d: pixel %d is %d", grating.Name(), offset, size, i, got)
				}
			}
		}
	}
}

// The expected rows are those of PyTorch's interpolate(x / 255, 7, mode="bilinear") > 0.5.
func TestFigureMatchesPyTorch(t *testing.T) {
	source := picture.Picture{Width: 4, Height: 3, Channels: 1, Pixels: []uint8{200, 0, 90, 255, 10, 250, 30, 140, 0, 120, 180, 60}}
	want := "##...## #....## ..#..## ..##..# ..##... ..###.. ...##.."
	for i, inside := range NewFigure(source, 7).Mask.Pixels {
		if (inside != 0) != (want[i/7*8+i%7] == '#') {
			t.Errorf("row %d, column %d differs", i/7, i%7)
		}
	}
}

func TestTheGroundIsWhatMostOfTheBorderShows(t *testing.T) {
	// The figure covers most of the picture, and reaches its border.
	light := picture.New(12, 12, 1)
	for i := range light.Pixels {
		if y, x := i/12, i%12; y > 0 && x > 0 && x < 11 {
			light.Pixels[i] = 200
		}
	}
	dark := picture.New(12, 12, 3)
	for i := range dark.Pixels {
		dark.Pixels[i] = 255 - light.Pixels[i/3]
	}
	for _, source := range []picture.Picture{light, dark} {
		if !slices.Equal(LightOnDark(source).Pixels, light.Pixels) {
			t.Errorf("the picture with %d channels has the wrong figure", source.Channels)
		}
	}
}
