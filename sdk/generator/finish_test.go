package generator

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPercentileIsThatOfAllTheValuesSorted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		values, percent := make([]float32, 1+random.IntN(400)), 50*math.Pow(random.Float64(), 3)
		for i := range values {
			values[i] = float32(random.IntN(100))
		}
		sorted, place := slices.Sorted(slices.Values(values)), percent/100*float64(len(values)-1)
		below, above := float64(sorted[int(place)]), float64(sorted[int(math.Ceil(place))])
		if got, want := percentile(values, percent, 1), below+(above-below)*(place-math.Floor(place)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("%v%% of %v is %v, not %v", percent, values, got, want)
		}
	}
}

func TestAnImageOfOneLevelIsNotStretchedToBlack(t *testing.T) {
	pixels := make([]uint8, 3)
	if Stretch(2)(pixels, []float32{128, 128, 128}); !slices.Equal(pixels, []uint8{128, 128, 128}) {
		t.Error(pixels)
	}
}
