package crossval

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

func TestFoldsKeepGroupsWholeAndTestEachSampleOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(200) {
		groups, count := []int{-1, -2}, 2+random.IntN(12)
		for range random.IntN(40) {
			groups = append(groups, random.IntN(10))
		}
		folds, err := Folds(groups, count, seed)
		if _, distinct := lists.Number(groups); err != nil || len(folds) != min(count, len(distinct)) {
			t.Fatalf("%v in %d folds: %v, %v", groups, count, folds, err)
		}
		var tested []int
		for _, fold := range folds {
			leaks := slices.ContainsFunc(lists.Pick(groups, fold.Test), func(group int) bool { return slices.Contains(lists.Pick(groups, fold.Training), group) })
			if tested = append(tested, fold.Test...); leaks || len(fold.Test) == 0 || len(fold.Test)+len(fold.Training) != len(groups) {
				t.Fatalf("%v gave %v", groups, fold)
			}
		}
		if slices.Sort(tested); !slices.Equal(tested, lists.Sequence(len(groups))) {
			t.Fatalf("%v tests %v", groups, tested)
		}
	}
	if _, err := Folds([]string{"run 1", "run 1"}, 5, 0); !ports.IsBadInput(err) {
		t.Errorf("one group gave %v", err)
	}
}

func TestTuningSamplesAWideLayerFromEndToEnd(t *testing.T) {
	for _, units := range []int{7, MostTunedUnits + 1, 290_400} {
		sample, err := SampleUnits(units, 3, func(first, count int) (ports.Array, error) {
			block := ports.Array{Shape: []int{2, count}, Values: make([]float32, 2*count)}
			for u := range count {
				block.Row(0)[u], block.Row(1)[u] = float32(first+u), -float32(first+u)
			}
			return block, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		taken := sample.Row(0)
		middle := float64(taken[len(taken)/2]) / float64(units)
		if len(slices.Compact(slices.Clone(taken))) != min(units, MostTunedUnits) || !slices.IsSorted(taken) || middle < 0.4 || middle > 0.6 || sample.Row(1)[5] != -taken[5] {
			t.Errorf("of %d units it took %v", units, taken)
		}
	}
}
