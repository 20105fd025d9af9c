package subset

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept-vision/percept/tests/rig"
)

func TestSplitPartitionsAndKeepsTheClassesInProportion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		data := make(rig.Blocks, 1+random.IntN(100))
		var sizes, taken [3]float64
		for i := range data {
			data[i] = min(random.IntN(6), 2)
			sizes[data[i]]++
		}
		count := random.IntN(len(data) + 1)
		first, rest := Split(data, random.Perm(len(data)), count)
		all := slices.Concat(first.(part).indices, rest.(part).indices)
		if slices.Sort(all); first.Len() != count || len(slices.Compact(all)) != len(data) || first.Len()+rest.Len() != len(data) {
			t.Fatalf("%d of %d: %v and %v", count, len(data), first, rest)
		}
		for i := range count {
			taken[first.Label(i)]++
		}
		for class, size := range sizes {
			if math.Abs(taken[class]-size*float64(count)/float64(len(data))) > 1.5 {
				t.Fatalf("took %v of %v", taken, sizes)
			}
		}
	}
}

// A folder lists one class after another, so its first pictures would all be of one.
func TestFirstSpansSortedClasses(t *testing.T) {
	data := rig.Blocks{0, 0, 0, 1, 1, 1, 2, 2, 2}
	first := First(data, 3)
	for class, index := range []int{0, 3, 6} {
		if got := rig.Must(first.Picture(class))(t).Pixels[1023]; first.Label(class) != class || int(got) != index {
			t.Errorf("place %d has picture %d", class, got)
		}
	}
	if First(data, 0).Len() != 9 || First(data, 50).Len() != 9 {
		t.Error("no limit must give all")
	}
}
