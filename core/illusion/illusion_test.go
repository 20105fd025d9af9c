package illusion

import (
	"bytes"
	"math"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func TestNamesLeadToTheirStimuli(t *testing.T) {
	for _, s := range All() {
		file := "fillingin001/recon_image_normalized-" + s.Name + "_trial07.tiff"
		if found, _ := InName(file); found.Name != s.Name || TrialInName(file) != 7 {
			t.Errorf("%s is taken for trial %d of %s", file, TrialInName(file), found.Name)
		}
		for name, role := range map[string]string{s.Illusion: Illusion, s.Control: Control, s.Positive: Positive} {
			if other, _ := InName(name); (other.Role != role || other.Configuration != s.Configuration) && (role != Control || s.Difference() != 45) {
				t.Errorf("the %s of %s is %q", role, s.Name, name)
			}
		}
	}
	if s, err := Named("NEONVARINIMG005"); err != nil || s.Role != Positive {
		t.Error(s.Name, err)
	}
	for _, name := range []string{"", "abuttingLine021", "fillingin0011", "n01443537_22563"} {
		if _, err := Named(name); !ports.IsBadInput(err) {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

func TestEverySizeHoldsTheSameInk(t *testing.T) {
	for _, name := range []string{"abuttingLine002", "fillingin005", "neonVarinImg001"} {
		s, _ := InName(name)
		ink := func(size int) (mean float64) {
			for _, level := range s.Draw(size).Pixels {
				mean += (background - float64(level)) / float64(3*size*size)
			}
			return mean
		}
		want := ink(PublishedSize)
		for _, size := range []int{16, 227, 800} {
			if got := ink(size); math.Abs(got/want-1) > 0.04 {
				t.Errorf("%s has %.2f levels of ink at %d px, and %.2f as published", name, got, size, want)
			}
		}
	}
}

func TestRingsBreakAtARisingDiameter(t *testing.T) {
	const size = 100
	first, second := NewRings(size, 0.25), NewRings(size, 0.75)
	broken, drawn := first.Abut(second, 45, false), first.Abut(first, 45, true)
	above, below := func(pixels []uint8) []uint8 { return pixels[20*size:][:70] }, func(pixels []uint8) []uint8 { return pixels[80*size+30:][:70] }
	if !bytes.Equal(above(broken.Pixels), above(first.Pixels)) || !bytes.Equal(below(broken.Pixels), below(second.Pixels)) || bytes.Equal(first.Pixels, second.Pixels) {
		t.Error("the halves are not those of the two phases")
	}
	if onLine, across := 45*size+54, 45*size+45; drawn.Pixels[onLine] >= first.Pixels[onLine] || drawn.Pixels[across] != first.Pixels[across] {
		t.Error("the line does not rise to the right")
	}
}
