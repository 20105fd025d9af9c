package config

import (
	"regexp"

	"go.yaml.in/yaml/v3"
)

// nextValue parses the decoder's next document.
func nextValue(decoder *yaml.Decoder) (value any, err error) {
	var document yaml.Node
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	unpad(&document)
	err = document.Decode(&value)
	return value, err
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
