package wire

import (
	"strings"
	"unicode"
)

// These bound a plugin's own words: a name or a status, and a summary, a warning or an error.
const longestName, longestText = 200, 4000

// Plain cuts a plugin's text to a length, and blanks what would act on a terminal. It keeps line ends.
func Plain(text string, length int) string {
	if len(text) > length {
		text = text[:length] + "…"
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
