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
		quoted[i] = shellWord(word)
	}
	fmt.Fprintf(out, "To go on from what was saved:\n  %s\n", inert(strings.Join(quoted, " ")))
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// shellWord quotes a word for a POSIX shell, if it needs that.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// pathInShell is shellWord for a path, which must not pass for a flag.
func pathInShell(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return shellWord(path)
}
