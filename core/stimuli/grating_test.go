package stimuli

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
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
			for i, got := range grating.Moved(float64(offset)).Draw(NewFigure(source, size)).Pixels {
				phase := (rule[grating.Direction](i/size, i%size) - offset + 100*int(grating.Interval)) % int(grating.Interval)
				inside, want := source.Pixels[i] > 127, uint8(0)
				if inside && phase == 0 || !inside && phase == int(grating.Interval)/2 {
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

type pictures struct {
	ports.Dataset
	all []picture.Picture
}

func (p pictures) Len() int                                   { return len(p.all) }
func (p pictures) Picture(index int) (picture.Picture, error) { return p.all[index], nil }

func TestTheGroundIsWhatMostOfASetsBordersShow(t *testing.T) {
	// Light figures: one covers most of its picture, and one most of its border too.
	large, spilling := picture.New(12, 12, 1), picture.New(12, 12, 1)
	for i := range large.Pixels {
		y, x := i/12, i%12
		if y > 0 {
			spilling.Pixels[i] = 200
		}
		if y > 0 && x > 0 && x < 11 {
			large.Pixels[i] = 200
		}
	}
	light := []picture.Picture{spilling, large, large}
	var dark []picture.Picture
	for _, source := range light {
		inverted := picture.New(12, 12, 3)
		for i := range inverted.Pixels {
			inverted.Pixels[i] = 255 - source.Pixels[i/3]
		}
		dark = append(dark, inverted)
	}
	for _, set := range [][]picture.Picture{light, dark} {
		polarity, err := PolarityOf(pictures{all: set})
		if err != nil || !slices.Equal(polarity.LightOnDark(set[0]).Pixels, spilling.Pixels) {
			t.Errorf("the set with %d channels has the wrong figure: %v", set[0].Channels, err)
		}
	}
}
