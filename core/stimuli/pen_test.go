package stimuli

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// anyGrating is regular, and has each factor at its published value half of the time.
func anyGrating(random *rand.Rand) Grating {
	maybe := func(least, most float64) float64 {
		return float64(random.IntN(2)) * (least + random.Float64()*(most-least))
	}
	g := Grating{Interval: float64(3+random.IntN(14)) + maybe(0, 1), Direction: Angle(180 * random.Float64()), Offset: maybe(-40, 40)}
	if random.IntN(2) == 0 {
		g.Direction = PublishedDirections()[random.IntN(4)]
	}
	g.Look = Look{Width: maybe(0.2, g.Interval-0.1), Shift: maybe(0.05, 0.95), Contrast: maybe(0.1, 1), Dark: random.IntN(2) == 0}
	g.Radius = math.Copysign(maybe(1, 60), random.NormFloat64())
	return g
}

// supersampled follows the rule of the docs at many points of a pixel, with none of the pen's code.
func supersampled(g Grating, size, row, column int, shift float64) float64 {
	const points = 4181
	sin, cos := math.Sincos(g.Direction.Degrees() * math.Pi / 180)
	diagonal, scale, middle := g.Direction == "ul" || g.Direction == "ur", 1.0, float64(size-1)/2
	if diagonal {
		scale = math.Sqrt2
	}
	lit := 0.0
	for i := range points { // a Fibonacci lattice, which lines at no angle fit
		x, y := float64(column)-0.5+(float64(i)+0.5)/points, float64(row)-0.5+(float64(i*2584%points)+0.5)/points
		if diagonal && g.Radius == 0 {
			y = float64(row)
		}
		phase := x*sin + y*cos
		if g.Radius != 0 {
			phase = middle*(sin+cos) + g.Radius - math.Copysign(math.Hypot(x-middle-g.Radius*sin, y-middle-g.Radius*cos), g.Radius)
		}
		if past := scale*phase - g.Offset - shift*g.Interval + 0.5; past-g.Interval*math.Floor(past/g.Interval) < g.width() {
			lit++
		}
	}
	level := 127.5 + g.contrast()*255*(lit/points-0.5)
	if g.Dark {
		return 255 - level
	}
	return level
}

func TestAnyGratingEqualsItsSupersampling(t *testing.T) {
	random, worst := rand.New(rand.NewPCG(5, 6)), 0.0
	for range 100 {
		g, size := anyGrating(random), 8+random.IntN(60)
		textures := g.Textures(size)
		for range 15 {
			row, column := random.IntN(size), random.IntN(size)
			for shift, texture := range map[float64]picture.Picture{0: textures.Inside, g.shift(): textures.Outside} {
				want, got := supersampled(g, size, row, column, shift), float64(texture.Pixels[row*size+column])
				if worst = max(worst, math.Abs(got-want)); worst > 2.5 {
					t.Fatalf("%s at offset %g and size %d: row %d, column %d is %g, not %.1f", g.Name(), g.Offset, size, row, column, got, want)
				}
			}
		}
	}
	t.Logf("the worst difference is %.2f grey levels", worst)
}

// box is the middle half of a picture.
func box(size int) Figure {
	mask := picture.New(size, size, 1)
	for y := size / 4; y < 3*size/4; y++ {
		copy(mask.Pixels[y*size+size/4:], bytes.Repeat([]uint8{255}, size/2))
	}
	return Figure{mask}
}

func TestRowsAndDabsDrawTheSameRandomLines(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for i := range 40 {
		g := anyGrating(random).For(random.Uint64(), "a")
		g.Direction, g.Radius, g.Deleted, g.Mixed = PublishedDirections()[i%4], 0, 0.3, Mixture{Interval: 18, Keep: 0.5}
		pen := NewPen(g, 40)
		rings := g.rings(pen.field.span())
		near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 1 }
		if !slices.EqualFunc(pen.drawRows(box(40), rings).Pixels, pen.drawDabs(box(40), rings, pen.dab(rings, nil)).Pixels, near) {
			t.Errorf("%s differs", g.Name())
		}
	}
}

func TestMixedLinesThatAreWorkedOutOnlyWhereTheyShowAreTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for i := range 30 {
		g := anyGrating(random).For(random.Uint64(), "a")
		g.Direction, g.Mixed, g.Jitter, g.Gap = Angle(float64(1+5*i)), Mixture{Interval: 18, Keep: 0.5}, i%2, i%3-1
		pen := NewPen(g, 40)
		rings := g.rings(pen.field.span())
		if !bytes.Equal(pen.Draw(box(40), g.Seed).Pixels, pen.drawDabs(box(40), rings, pen.dab(rings, nil)).Pixels) {
			t.Errorf("%s differs", g.Name())
		}
	}
}

// lineEnds gives the first and last column of the figure's part of a row: what is lit in the figure's
// rows, and what is dark in the ground's.
func lineEnds(drawn picture.Picture, row int, level uint8) (first, last int) {
	pixels := drawn.Pixels[row*drawn.Width:][:drawn.Width]
	return bytes.IndexByte(pixels, level), bytes.LastIndexByte(pixels, level)
}

func TestAGapPartsTheEndsByItsWidthAndAnOverlapJoinsThem(t *testing.T) {
	for gap := -9; gap <= 9; gap++ {
		drawn := Grating{Interval: 8, Direction: Horizontal, Look: Look{Gap: gap}}.Draw(box(64))
		first, last := lineEnds(drawn, 32, 255)
		from, to := lineEnds(drawn, 36, 0)
		if first-from != gap || to-last != gap || first+last != 63 || math.Abs(float64(first+from-32)) > 1 {
			t.Errorf("with a gap of %d, the figure's line spans %d to %d, and the ground's lacks %d to %d", gap, first, last, from, to)
		}
		turned := Grating{Interval: 8, Direction: Vertical, Look: Look{Gap: gap}}.Draw(box(64))
		for at, level := range drawn.Pixels {
			if turned.Pixels[at%64*64+at/64] != level {
				t.Fatalf("vertical lines with a gap of %d are not the horizontal ones transposed", gap)
			}
		}
	}
}

func TestEndsMoveAlongSlantedLinesAndArcs(t *testing.T) {
	for _, g := range []Grating{{Direction: Angle(30)}, {Direction: UpperLeft}, {Direction: Vertical, Look: Look{Radius: 300}}} {
		g.Interval = 8
		// A half-plane whose edge runs along the lines cuts none of them, so no end can move.
		f, mask := g.field(64), picture.New(64, 64, 1)
		middle, _, _, _ := f.at(32, 32)
		for at := range mask.Pixels {
			if phase, _, _, _ := f.at(float64(at%64), float64(at/64)); phase > 8*math.Round(middle/8)+2 {
				mask.Pixels[at] = 255
			}
		}
		plain := g.Draw(Figure{mask})
		g.Gap, g.Jitter = 6, 3
		moved := g.Draw(Figure{mask})
		for at, level := range plain.Pixels {
			if x, y := at%64, at/64; min(x, y) >= 8 && max(x, y) < 56 && max(level, moved.Pixels[at])-min(level, moved.Pixels[at]) > 32 {
				t.Fatalf("%s: pixel %d went from %d to %d", g.Name(), at, level, moved.Pixels[at])
			}
		}
	}
}

func TestJitterSlidesEachLineEvenlyWithinItsReach(t *testing.T) {
	const reach, pictures = 3, 200
	g, slides, together := Grating{Interval: 8, Direction: Horizontal, Look: Look{Jitter: reach}}, map[int]int{}, 0
	pen := NewPen(g, 64)
	for seed := range uint64(pictures) {
		drawn, before := pen.Draw(box(64), g.For(seed, "a").Seed), reach+1
		for row := 16; row < 48; row += 4 {
			first, last := lineEnds(drawn, row, []uint8{255, 0}[row/4%2])
			if slides[first-16]++; last-first != 31 {
				t.Fatalf("row %d spans %d to %d", row, first, last)
			}
			if first-16 == before {
				together++
			}
			before = first - 16
		}
	}
	// Each count is about 229, and that of neighbours that slide alike 200, with a deviation of 14.
	for slide := -reach; slide <= reach; slide++ {
		if len(slides) != 2*reach+1 || math.Abs(float64(slides[slide]-229)) > 56 || math.Abs(float64(together-200)) > 56 {
			t.Fatal(slides, together)
		}
	}
}

func TestAnyNameParsesBackToTheSameGrating(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 300 {
		g := anyGrating(random)
		g.Offset, g.Jitter, g.Gap = 0, random.IntN(3), random.IntN(5)-2
		if parsed, err := ParseName(strings.ToUpper(g.Name())); err != nil || parsed != g {
			t.Fatalf("%s gives %+v: %v", g.Name(), parsed, err)
		}
	}
	if g, err := ParseName("ag_i8.0_a90_w1_s0.5_c1_r0"); err != nil || g.Name() != "ag_i8_ver" {
		t.Error(g, err)
	}
	for name, words := range map[string]string{
		"ag_i1_hor": "from 2 to 1024", "ag_i8_a180": "less than 180", "ag_i8_hor_w8": "less than the interval", "ag_i8_hor_w0": "can be 0",
		"ag_i8_hor_s2": "a quarter", "ag_i8_hor_c15": "15%", "ag_i8_hor_r0.5": "radius", "ag_i8_hor_j1.5": "whole numbers", "ag_i8_hor_j-1": "jitter",
		"ag_i8_hor_g-65": "overlap", "ag_i8_hor_del120": "20%", "ag_i8_hor_w5_p50_i4": "interval of 4", "ag_i8_hor_dark_w2": "not a condition's name",
	} {
		if _, err := ParseName(name); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNoTwoGratingsOfTheControlsAreTheSamePicture(t *testing.T) {
	directions, drawn := PublishedDirections(), map[string]Grating{}
	all := Controls{Offsets: Conditions(), Curves: Curves(directions), Weakening: Weakening(directions)}.Gratings()
	for _, g := range all {
		pixels := string(g.For(1, "a").Draw(box(48)).Pixels)
		if twin, met := drawn[pixels]; met || g.Check() != nil {
			t.Errorf("%s at %g repeats %s at %g, or: %v", g.Name(), g.Offset, twin.Name(), twin.Offset, g.Check())
		}
		drawn[pixels] = g
	}
	// 216 offsets, 130 on the curves of which 24 are published, and 56 that weaken.
	if len(all) != 216+106+56 {
		t.Error(len(all))
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, name := range []string{"ag_i8_a30_r112", "ag_i8_ul_del20", "ag_i8_hor_j8", "ag_i8_hor_g4", "ag_i8_hor_g16", "ag_i8_ul_g-16", "ag_i8_a30_del20", "ag_i8_a30_p50_i12"} {
		g, _ := ParseName(name)
		pen, figure := NewPen(g, PublishedSize), box(PublishedSize)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				pen.Draw(figure, g.Seed)
			}
		})
	}
}
