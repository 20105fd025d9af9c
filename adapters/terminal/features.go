package terminal

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/features"
)

// Features prints a line for each stored layer.
func (p Printer) Features(stored features.Stored) error {
	return p.print(stored, func(words page) {
		words.row("LAYER", "PICTURES", "SHAPE", "SAVED IN")
		for _, layer := range stored.Layers {
			words.row(layer.Name, fmt.Sprint(len(stored.Labels)), strings.ReplaceAll(strings.Trim(fmt.Sprint(layer.Shape), "[]"), " ", " × "), layer.Path)
		}
	})
}
