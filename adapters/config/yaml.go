package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseDocument gives the one document of a text, as a value and as the tree that keeps its order.
func parseDocument(text string) (value any, tree *yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		var next any
		if err = decoder.Decode(&document); err == nil {
			unpad(&document)
			err = document.Decode(&next)
		}
		switch {
		case errors.Is(err, io.EOF):
			return value, tree, nil
		case err != nil:
			return nil, nil, explainSyntax(text, err)
		case next != nil && value != nil:
			return nil, nil, errors.New("holds more than one YAML document: remove the --- between them")
		case next != nil:
			value, tree = next, document.Content[0]
		}
	}
}

// pasted has what a web page or an editor leaves in a text, unseen, and the library does not name.
var pasted = []struct {
	mark   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile("(?m)^```"), "has ```: remove it"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab: use spaces"},
	{regexp.MustCompile(`\x{a0}`), "has a no-break space: use a plain one"},
}

func explainSyntax(text string, err error) error {
	for _, p := range pasted {
		if at := p.mark.FindStringIndex(text); at != nil {
			return fmt.Errorf("%w (line %d %s)", err, 1+strings.Count(text[:at[0]], "\n"), p.advice)
		}
	}
	return err
}

func parse(text string) (any, error) {
	value, _, err := parseDocument(text)
	return value, err
}

// entry is a key of a mapping, with its value and that value's tree.
type entry struct {
	key   string
	value any
	tree  *yaml.Node
}

// entries lists a mapping as it was written. What YAML's << merged into it comes last.
func entries(section map[string]any, tree *yaml.Node) []entry {
	var listed []entry
	rest := maps.Clone(section)
	for i := 0; tree != nil && i+1 < len(tree.Content); i += 2 {
		key := tree.Content[i].Value
		if value, ok := rest[key]; ok {
			listed = append(listed, entry{key, value, tree.Content[i+1]})
			delete(rest, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		listed = append(listed, entry{key: key, value: rest[key]})
	}
	return listed
}

var padded = regexp.MustCompile(`^([-+]?)0+(\d+)$`)

// unpad drops the zeros before whole numbers, which the library would take for octal: the seeds
// 008 and 010 of a sweep would both be 8.
func unpad(node *yaml.Node) {
	if node.Tag == "!!int" {
		node.Value = padded.ReplaceAllString(node.Value, "$1$2")
	}
	for _, inner := range node.Content {
		unpad(inner)
	}
}
