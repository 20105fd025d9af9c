package selector

import (
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

// Column n is in A, B, C and D as the bits of n say, so each expression's whole truth table is compared.
var keys = map[string][]int{
	"A": {1, 3, 5, 7, 9, 11, 13, 15}, "B": {2, 3, 6, 7, 10, 11, 14, 15}, "C": {4, 5, 6, 7, 12, 13, 14, 15}, "D": {8, 9, 10, 11, 12, 13, 14, 15},
	"V1-lh": {0}, "V1.rh": {15},
}

func TestExpressions(t *testing.T) {
	for expression, member := range map[string]func(a, b, c, d bool) bool{
		"A | B & C":        func(a, b, c, _ bool) bool { return (a || b) && c },
		"A + (B & C)":      func(a, b, c, _ bool) bool { return a || b && c },
		"A - ((B|C) & D)":  func(a, b, c, d bool) bool { return a && (!b && !c || !d) },
		"A=1&B = 0":        func(a, b, _, _ bool) bool { return a && !b },
		"A = 2 | (C|D)=0":  func(_, _, c, d bool) bool { return !c && !d },
		`V1* - "V1-"'lh'`:  func(a, b, c, d bool) bool { return a && b && c && d },
		"* - A - B - V1.*": func(a, b, _, _ bool) bool { return !a && !b },
	} {
		var want []int
		for n := range 16 {
			if member(n&1 > 0, n&2 > 0, n&4 > 0, n&8 > 0) {
				want = append(want, n)
			}
		}
		if got, err := Select(expression, 16, keys); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v, want %v", expression, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for expression, want := range map[string]string{
		"A - A": "is empty", "A = 2": "is empty", "a": `did you mean "A"`, "V1-lh": "put quotes", "V1xrh": `"V1.rh"`,
		"A |": "a key is missing at the end", "| A": `missing before "|"`, "(A": "not closed", "A)": `")" is not expected`, "'A": "quote",
		"A = B": "takes 1 or 0", "A top 100": `no "top"`, "A @ B": `"@"`, "\xff": "unknown key", strings.Repeat("(", 1e5): "nested",
	} {
		if _, err := Select(expression, 16, keys); !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %.300v, want %q", expression, err, want)
		}
	}
}
