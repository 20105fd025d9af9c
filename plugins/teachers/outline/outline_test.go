package outline

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

func outline(t testing.TB, p picture.Picture, size int) picture.Picture {
	labels, err := Plugin.Label(t.Context(), ports.TeacherRequest{Pictures: []picture.Picture{p}, Size: size})
	if err != nil {
		t.Fatal(err)
	}
	return labels[0]
}

// disc draws an anti-aliased disc whose radius is 0.3 of the side.
func disc(side int, inside, outside []uint8) picture.Picture {
	p := picture.New(side, side, len(inside))
	for i := range p.Pixels {
		channel := i % p.Channels
		cover := min(max(0.5-beyondRim(i/p.Channels, side), 0), 1)
		p.Pixels[i] = uint8(math.Round(cover*float64(inside[channel]) + (1-cover)*float64(outside[channel])))
	}
	return p
}

func beyondRim(pixel, side int) float64 {
	s := float64(side)
	return math.Hypot(float64(pixel%side)+0.5-0.45*s, float64(pixel/side)+0.5-0.52*s) - 0.3*s
}

func TestDiscGivesOneThinRingInPlace(t *testing.T) {
	for name, colours := range map[string][2][]uint8{
		"white on black": {{255}, {0}},
		"dark on black":  {{60}, {0}},
		"dark on light":  {{90}, {220}},
		"equally bright": {{200, 0, 0}, {0, 102, 0}},
	} {
		for _, sizes := range [][2]int{{28, 32}, {28, 112}, {28, 224}, {224, 224}, {300, 112}} {
			size, count := sizes[1], 0
			for i, value := range outline(t, disc(sizes[0], colours[0], colours[1]), size).Pixels {
				if value == 0 {
					continue
				}
				count++
				if off := beyondRim(i, size); value != 255 || math.Abs(off) > max(1, 0.2*float64(size)/float64(sizes[0])) {
					t.Errorf("%s %v: a pixel of %d is %.1f from the rim", name, sizes, value, off)
				}
			}
			// A circle drawn one pixel wide has 4√2 pixels for each of its radius.
			if width := float64(count) / (4 * math.Sqrt2 * 0.3 * float64(size)); width < 0.9 || width > 1.15 {
				t.Errorf("%s %v: the ring is %.2f pixels wide", name, sizes, width)
			}
		}
	}
}

func TestSharpStepGivesOneLineOnItsBrightSide(t *testing.T) {
	step, want := picture.New(16, 16, 1), picture.New(16, 16, 1)
	for row := range 16 {
		copy(step.Pixels[row*16+8:], bytes.Repeat([]byte{255}, 8))
		want.Pixels[row*16+8] = 255
	}
	if got := outline(t, step, 16); !bytes.Equal(got.Pixels, want.Pixels) {
		t.Errorf("got %v", got.Pixels)
	}
}

func TestFaintAndFlatPicturesAreBlank(t *testing.T) {
	for _, p := range []picture.Picture{disc(28, []uint8{125}, []uint8{100}), disc(1, []uint8{255}, []uint8{255})} {
		if !bytes.Equal(outline(t, p, 112).Pixels, make([]byte, 112*112)) {
			t.Errorf("a picture of side %d has edges", p.Width)
		}
	}
}

func TestMirroredPictureGivesMirroredLabel(t *testing.T) {
	random, marked := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		p, size := picture.New(1+random.IntN(40), 1+random.IntN(40), 1+2*random.IntN(2)), 1+random.IntN(120)
		for i := range p.Pixels {
			// Few levels give many ties.
			p.Pixels[i] = uint8(random.IntN(3) * 127)
		}
		got := outline(t, p, size)
		marked += bytes.Count(got.Pixels, []byte{255})
		if !bytes.Equal(got.Flip().Pixels, outline(t, p.Flip(), size).Pixels) {
			t.Errorf("%d × %d × %d at size %d is not symmetric", p.Width, p.Height, p.Channels, size)
		}
	}
	if marked == 0 {
		t.Error("every label is blank")
	}
}

func BenchmarkLabel(b *testing.B) {
	p := disc(28, []uint8{255}, []uint8{0})
	for b.Loop() {
		outline(b, p, 112)
	}
}
