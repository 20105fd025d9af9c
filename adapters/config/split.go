package config

import "strings"

// SplitBackbone parts the overrides of a backbone's options from those of another plugin's.
func SplitBackbone(sets []string) (backbone, others []string) {
	for _, set := range sets {
		if strings.HasPrefix(set, "backbone.options.") {
			backbone = append(backbone, set)
		} else {
			others = append(others, set)
		}
	}
	return backbone, others
}
