package stimuli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/picture"
)

// whiteRows lists the lines of a horizontal texture.
func whiteRows(texture picture.Picture) (rows []int) {
	for y := range texture.Height {
		if texture.Pixels[y*texture.Width] != 0 {
			rows = append(rows, y)
		}
	}
	return rows
}

func TestDeletingTakesItsShareOfWholeLinesAndNestsAcrossShares(t *testing.T) {
	const size, lines = 120, 20
	patterns := map[string]bool{}
	for index := range 30 {
		grating := Grating{Interval: size / lines, Direction: Horizontal}.For(7, fmt.Sprint(index))
		before := grating.Textures(size)
		for _, grating.Deleted = range []float64{0.1, 0.2, 0.4, 0.8, 1} {
			after := grating.Textures(size)
			for _, pair := range [][2]picture.Picture{{before.Inside, after.Inside}, {before.Outside, after.Outside}} {
				left := whiteRows(pair[1])
				isNew := func(row int) bool { return !slices.Contains(whiteRows(pair[0]), row) }
				if len(left) != lines-int(grating.Deleted*lines) || slices.ContainsFunc(left, isNew) {
					t.Fatalf("%s leaves %v of %v", grating.Name(), left, whiteRows(pair[0]))
				}
				patterns[fmt.Sprint(grating.Deleted == 0.4, left)] = true
			}
			before = after
		}
	}
	if len(patterns) < 200 {
		t.Errorf("the pictures have only %d patterns", len(patterns))
	}
}

func TestMixedGapsComeWithTheirProbabilitiesAndTheGroundLiesMidway(t *testing.T) {
	gaps := map[int]float64{}
	for index := range 200 {
		textures := Grating{Interval: 10, Direction: Horizontal, Mixed: Mixture{Interval: 12, Keep: 0.7}}.For(1, fmt.Sprint(index)).Textures(224)
		figure, ground := whiteRows(textures.Inside), whiteRows(textures.Outside)
		for i := range 18 { // so many always fit
			if gaps[figure[i+1]-figure[i]]++; 2*ground[i] != figure[i]+figure[i+1] {
				t.Fatalf("the figure has %v, and the ground %v", figure, ground)
			}
		}
	}
	// Four standard errors are 0.03.
	if len(gaps) != 2 || math.Abs(gaps[10]/(gaps[10]+gaps[12])-0.7) > 0.03 {
		t.Error(gaps)
	}
}

func TestMovingShiftsTheSameRandomLines(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, direction := range PublishedDirections() {
		for _, grating := range []Grating{{Interval: 6, Deleted: 0.4}, {Interval: 4, Mixed: Mixture{Interval: 8, Keep: 0.5}}} {
			grating.Direction = direction
			size, seed := 40+random.IntN(30), random.Uint64()
			still, moved := grating.For(seed, "a").Textures(size), grating.Moved(1).For(seed, "a").Textures(size)
			step := map[bool]int{true: size, false: 1}[direction == Horizontal]
			for at := size; at < size*size; at++ {
				if at%size > 0 && (moved.Inside.Pixels[at] != still.Inside.Pixels[at-step] || moved.Outside.Pixels[at] != still.Outside.Pixels[at-step]) {
					t.Fatalf("%s differs at pixel %d", grating.Name(), at)
				}
			}
			if slices.Equal(grating.For(seed+1, "a").Textures(size).Inside.Pixels, still.Inside.Pixels) {
				t.Errorf("%s does not depend on the seed", grating.Name())
			}
		}
	}
}

func TestNamesParseBack(t *testing.T) {
	directions := PublishedDirections()
	battery := Battery{Conditions: Conditions(), Series: []Series{
		DeletedLines(6, Look{}, []float64{0, 0.001, 0.07, 0.125, 1}, directions), MixedIntervals(12, 10, Look{}, []float64{0, 0.29, 1}, directions),
	}}
	if count := len(battery.Gratings()); count != 24+4*4+4 {
		t.Errorf("%d conditions, where the regular levels should add none", count)
	}
	for _, grating := range battery.Gratings() {
		if parsed, err := ParseName(grating.Name()); err != nil || parsed != grating {
			t.Errorf("%s gives %+v", grating.Name(), parsed)
		}
	}
	for _, name := range []string{"ag_i4", "ag_i4_hor_old", "ag_i4_hor_del1.2.3", "bag_i4_hor"} {
		if _, err := ParseName(name); err == nil {
			t.Error(name)
		}
	}
}
