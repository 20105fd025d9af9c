package terminal

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// PrintResume gives a command line that can be pasted into a shell.
func PrintResume(out io.Writer, words []string) {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	fmt.Fprintf(out, "To go on from what was saved:\n  %s\n", inert(strings.Join(quoted, " ")))
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// ShellWord quotes a word for a POSIX shell, if it needs that.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
