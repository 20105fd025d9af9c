// Package selector evaluates bdpy's expressions for regions, such as "ROI_V1 | ROI_V2 - ROI_lh*".
package selector

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

const (
	signs        = "()=|+&-@"
	deepestLevel = 100
)

var topOperator = regexp.MustCompile(`\stop\s+\d`)

// Select returns the columns that an expression selects, in rising order, given each key's columns.
// An empty selection is bad input.
func Select(expression string, columns int, keys map[string][]int) ([]int, error) {
	e := evaluation{columns: columns, keys: keys}
	e.tokens, e.err = split(expression)
	mask := e.chain(0)
	if len(e.tokens) > 0 {
		e.fail("%q is not expected there", e.tokens[0].text)
	}
	if e.err != nil {
		return nil, fmt.Errorf("region %.200q: %w%s", expression, e.err, advice(expression, keys))
	}
	var selected []int
	for column, member := range mask {
		if member {
			selected = append(selected, column)
		}
	}
	if len(selected) == 0 {
		return nil, ports.BadInput("region %.200q is empty", expression)
	}
	return selected, nil
}

func advice(expression string, keys map[string][]int) string {
	for key := range keys {
		if strings.ContainsAny(key, signs+" ") && strings.Contains(expression, key) {
			return " (put quotes around a key that has spaces or signs)"
		}
	}
	if topOperator.MatchString(expression) || strings.Contains(expression, "@") {
		return ` (as in bdpy, there is no "top" or "@": store such a region under a key of its own)`
	}
	return ""
}

type token struct {
	text string
	sign bool
}

// split drops spaces, even within a name, unless they are quoted.
func split(expression string) ([]token, error) {
	var tokens []token
	var word strings.Builder
	endWord := func() {
		if word.Len() > 0 {
			tokens = append(tokens, token{text: word.String()})
			word.Reset()
		}
	}
	var quote rune
	for _, letter := range expression {
		switch {
		case quote != 0 && letter == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(letter)
		case letter == '"' || letter == '\'':
			quote = letter
		case strings.ContainsRune(signs, letter):
			endWord()
			tokens = append(tokens, token{string(letter), true})
		case !unicode.IsSpace(letter):
			word.WriteRune(letter)
		}
	}
	if quote != 0 {
		return nil, ports.BadInput("a quote is not closed")
	}
	endWord()
	return tokens, nil
}

// evaluation keeps its first error, and then has no tokens left.
type evaluation struct {
	tokens  []token
	columns int
	keys    map[string][]int
	err     error
}

func (e *evaluation) fail(format string, args ...any) {
	if e.err == nil {
		e.err = ports.BadInput(format, args...)
	}
	e.tokens = nil
}

// sign takes the next token if it is one of some signs.
func (e *evaluation) sign(among string) string {
	if len(e.tokens) == 0 || !e.tokens[0].sign || !strings.Contains(among, e.tokens[0].text) {
		return ""
	}
	sign := e.tokens[0].text
	e.tokens = e.tokens[1:]
	return sign
}

func (e *evaluation) word(what string) string {
	if len(e.tokens) == 0 {
		e.fail("%s is missing at the end", what)
		return ""
	}
	next := e.tokens[0]
	if e.tokens = e.tokens[1:]; next.sign {
		e.fail("%s is missing before %q", what, next.text)
	}
	return next.text
}

// chain goes from left to right: "and" does not bind tighter than "or".
func (e *evaluation) chain(level int) []bool {
	mask := e.comparison(level)
	for sign := e.sign("|+&-"); sign != ""; sign = e.sign("|+&-") {
		for column, right := range e.comparison(level) {
			switch sign {
			case "&":
				mask[column] = mask[column] && right
			case "-":
				mask[column] = mask[column] && !right
			default:
				mask[column] = mask[column] || right
			}
		}
	}
	return mask
}

// comparison compares membership, which is 0 or 1, and not the value that the key holds.
func (e *evaluation) comparison(level int) []bool {
	mask := e.operand(level)
	for e.sign("=") != "" {
		text := e.word("a number")
		number, err := strconv.Atoi(text)
		if err != nil {
			e.fail("\"=\" takes 1 or 0, not %q", text)
		}
		for column, member := range mask {
			mask[column] = member && number == 1 || !member && number == 0
		}
	}
	return mask
}

func (e *evaluation) operand(level int) []bool {
	if e.sign("(") == "" {
		return e.members(e.word("a key"))
	}
	if level == deepestLevel {
		e.fail("parentheses are nested more than %d deep", deepestLevel)
	}
	mask := e.chain(level + 1)
	if e.sign(")") == "" {
		e.fail("a parenthesis is not closed")
	}
	return mask
}

func (e *evaluation) members(name string) []bool {
	mask := make([]bool, e.columns)
	pattern, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + "$")
	found := false
	for key, columns := range e.keys {
		if err == nil && pattern.MatchString(key) {
			found = true
			for _, column := range columns {
				mask[column] = true
			}
		}
	}
	if !found {
		e.fail("%w", suggest.Unknown("key", name, slices.Collect(maps.Keys(e.keys))))
	}
	return mask
}
