package lists

import (
	"slices"
	"testing"
)

func TestLists(t *testing.T) {
	given := []int{7, 3, 7}
	numbers, distinct := Number(given)
	for name, c := range map[string][2][]int{
		"Sequence":        {Sequence(3), {0, 1, 2}},
		"Spread":          {Spread(10, 4), {0, 2, 5, 7}},
		"Spread of few":   {Spread(2, 4), {0, 1}},
		"Spread of none":  {Spread(0, 4), {}},
		"Distinct":        {Distinct(given, []int{5}), {3, 5, 7}},
		"AppendNew":       {AppendNew([]int{3}, given...), {3, 7}},
		"Pick":            {Pick(given, []int{1, 1, 0}), {3, 3, 7}},
		"Number":          {numbers, {0, 1, 0}},
		"Number's keys":   {distinct, {7, 3}},
		"what they share": {given, {7, 3, 7}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("%s: %v, want %v", name, c[0], c[1])
		}
	}
}
