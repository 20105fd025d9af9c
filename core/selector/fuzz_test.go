package selector

import (
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzSelector demands that a region and its complement share out the columns.
func FuzzSelector(f *testing.F) {
	for _, expression := range []string{"V1 | V2 - lh*", "(V1 + 'a b') & \"V2\" = 0", "V* top 5 @ V1"} {
		f.Add(expression)
	}
	keys := map[string][]int{"V1": {0, 1, 2}, "V2": {2, 3}, "lhV1": {0}, "a b": {4}, "none": nil}
	all := []int{0, 1, 2, 3, 4, 5}
	f.Fuzz(func(t *testing.T, expression string) {
		columns, err := Select(expression, len(all), keys)
		if fuzzing.Refused(t, err, "region") || strings.Count(expression, "(") >= deepestLevel {
			return
		}
		others, _ := Select("("+expression+") = 0", len(all), keys)
		if !slices.IsSorted(columns) || !slices.Equal(slices.Sorted(slices.Values(slices.Concat(columns, others))), all) {
			t.Fatalf("it selects %v, and its complement %v", columns, others)
		}
	})
}
