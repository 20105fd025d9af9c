// Package suggest words the error for a name that is not known.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/percept-vision/percept/ports"
)

// longestWord bounds the work of comparing, and the length of a message.
const longestWord = 100

// Nearest returns the known word that takes the fewest edits to reach, ignoring letter case.
// Ties go to the first in the alphabet. It is empty only if nothing is known.
func Nearest(word string, known []string) string {
	nearest, fewest := "", 0
	for _, candidate := range slices.Sorted(slices.Values(known)) {
		if n := edits(word, candidate); nearest == "" || n < fewest {
			nearest, fewest = candidate, n
		}
	}
	return nearest
}

// Unknown returns the bad-input error for a word that is not among the known ones. It offers the
// nearest, and lists them all if even that one is far off.
func Unknown(what, word string, known []string) error {
	nearest := Nearest(word, known)
	switch {
	case nearest == "":
		return ports.BadInput("unknown %s %.*q: there are none to choose from", what, longestWord, word)
	case len(known) == 1 || 2*edits(word, nearest) <= len(nearest):
		return ports.BadInput("unknown %s %.*q: did you mean %q?", what, longestWord, word, nearest)
	}
	all := strings.Join(slices.Sorted(slices.Values(known)), ", ")
	return ports.BadInput("unknown %s %.*q: did you mean %q? The choices are %s", what, longestWord, word, nearest, all)
}

func edits(word, candidate string) int {
	word = word[:min(len(word), longestWord)]
	return levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
}
