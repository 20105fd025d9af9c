package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
)

// Features prints a line for each stored layer.
func (p Printer) Features(stored features.Stored) error {
	return p.print(stored, func(words page) {
		words.row("LAYER", "PICTURES", "SHAPE", "SAVED IN")
		for _, layer := range stored.Layers {
			words.row(layer.Name, fmt.Sprint(len(stored.Labels)), shape(layer.Shape), layer.Path)
		}
	})
}

// Layers prints a line for each layer of a backbone.
func (p Printer) Layers(layers []model.Layer) error {
	return p.print(layers, func(words page) {
		words.row("LAYER", "SHAPE", "GRAD-CAM")
		for _, layer := range layers {
			words.row(layer.Name, shape(layer.Shape), cmp.Or(layer.Obstacle, "yes"))
		}
	})
}

func shape(lengths []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(lengths), "[]"), " ", " × ")
}
