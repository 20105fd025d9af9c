package measure

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
)

// generated is as in bench/line_fixture.py, which writes the oracle.
func generated(width, height, channels, octaves int) picture.Picture {
	p := picture.New(width, height, channels)
	for i := range p.Pixels {
		x, y, total := i/channels%width, i/channels/width, 0
		for octave := range octaves {
			cell := uint64(((x+octave*y/3)>>octave+1009*((y+x/(octave+1))>>octave))*3 + i%channels + width)
			total += int(uint8(cell * cell * 2654435761 >> 13))
		}
		p.Pixels[i] = uint8(total / octaves)
	}
	return p
}

func digest(levels []uint8) string { return fmt.Sprintf("%.8x", sha256.Sum256(levels)) }

func TestAgreesWithOpenCVAndScikitImage(t *testing.T) {
	var oracle struct {
		Grey, Redness string
		Cases         []struct {
			Form         [4]int
			Illusory     int
			Resized      string
			Orientations []int
			Variances    []float64
		}
	}
	encoded, _ := os.ReadFile("testdata/oracle.json")
	if err := json.Unmarshal(encoded, &oracle); err != nil {
		t.Fatal(err)
	}
	everyColour := picture.New(4096, 4096, 3)
	for i := range 1 << 24 {
		*(*[3]uint8)(everyColour.Pixels[3*i:]) = [3]uint8{uint8(i >> 16), uint8(i >> 8), uint8(i)}
	}
	if digest(grey(everyColour)) != oracle.Grey {
		t.Error("some colour's grey differs")
	}
	if digest(redness(everyColour)) != oracle.Redness {
		t.Error("some colour's redness differs")
	}
	for _, c := range oracle.Cases {
		resized := generated(c.Form[0], c.Form[1], c.Form[2], c.Form[3]).ResizeArea(Size, Size)
		if digest(resized.Pixels) != c.Resized {
			t.Errorf("%v: the resized picture differs", c.Form)
		}
		line := LineOf(resized, &illusion.Geometry{Illusory: c.Illusory})
		for i, reading := range slices.Concat([]Reading{line.Reading}, line.IllusoryDisks, line.OtherDisks) {
			if *reading.Orientation != c.Orientations[i] {
				t.Errorf("%v: disk %d has %d°, want %d°", c.Form, i, *reading.Orientation, c.Orientations[i])
			}
		}
		s, _, _ := wholeRadon().transform(grey(resized), Size)
		for i, want := range c.Variances {
			if got := stat.PopVariance(s[23*i][:], nil); math.Abs(got-want) > 1e-7*want {
				t.Errorf("%v: the variance at %d° is %g, want %g", c.Form, 23*i, got, want)
			}
		}
	}
}

func TestBlankAndFaintPicturesSaySo(t *testing.T) {
	g := &illusion.Geometry{Inducer: 0, Illusory: 45}
	for _, level := range []uint8{0, 128, 255} {
		p := picture.Picture{Width: 300, Height: 300, Channels: 3, Pixels: slices.Repeat([]uint8{level}, 300*300*3)}
		if line := LineOf(p, g); line.Reading != (Reading{Closer: Neither}) || line.OtherDisks[0].Orientation != nil {
			t.Errorf("a picture that is all %d gives %+v", level, line)
		}
	}
	faint := generated(Size, Size, 1, 1)
	if LineOf(faint, g).Rim {
		t.Error("strong noise is taken for the rim")
	}
	for i, level := range faint.Pixels {
		faint.Pixels[i] = 127 + level/100
	}
	if !LineOf(faint, g).Rim {
		t.Error("faint noise is not taken for the rim")
	}
}

func TestATieIsNeither(t *testing.T) {
	for degrees, want := range map[int]string{44: Inducer, 45: Neither, 46: Illusory, 134: Illusory, 135: Neither, 179: Inducer} {
		if got := closer(&degrees, illusion.Geometry{Inducer: 0, Illusory: 90}); got != want {
			t.Errorf("%d° is %s, want %s", degrees, got, want)
		}
	}
}

func BenchmarkLine(b *testing.B) {
	for _, side := range []int{64, Size, 256, illusion.PublishedSize} {
		p := generated(side, side, 3, 4)
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			for b.Loop() {
				LineOf(p, &illusion.Geometry{Illusory: 90})
			}
		})
	}
}
