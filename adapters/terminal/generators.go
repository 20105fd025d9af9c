package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/reconstruct"
)

// Reconstructions says what was saved in a folder, and gives the first of the warnings.
func (p Printer) Reconstructions(index reconstruct.Index, folder string) error {
	const shown = 10
	return p.print(index, func(words page) {
		words.row(fmt.Sprintf("%s made %d pictures, which are in %s", index.Generator, len(index.Pictures), folder))
		for _, layer := range index.Layers {
			if deviation, rescaled := index.Deviations[layer.Name]; rescaled {
				words.row(layer.Name, fmt.Sprint(layer.Shape), fmt.Sprintf("decoded features rescaled to a deviation of %.4g", deviation))
			} else {
				words.row(layer.Name, fmt.Sprint(layer.Shape), "not rescaled")
			}
		}
		warnings := index.Warnings
		for _, entry := range index.Pictures {
			for _, warning := range entry.Warnings {
				warnings = append(warnings, entry.Label+": "+warning)
			}
		}
		if len(warnings) > shown {
			warnings = append(warnings[:shown], fmt.Sprintf("%d more are in the folder's index", len(warnings)-shown))
		}
		words.warnings(warnings)
	})
}

// TrainedGenerator says what a generator learnt from.
func (p Printer) TrainedGenerator(trained reconstruct.Trained, file string) error {
	return p.print(trained, func(words page) {
		layer := trained.Layer
		words.row("Generator", trained.Generator)
		words.row("Inverts", fmt.Sprintf("%s %v of %s, whose deviation is %.4g", layer.Name, layer.Shape, trained.Backbone, trained.Deviations[layer.Name]))
		words.row("Pictures", fmt.Sprintf("%d, with %d more left out", trained.Pictures, trained.LeftOut))
		words.row("At the end", trained.Status)
		words.row("Weights", file)
		var warnings []string
		for _, warning := range trained.Warnings {
			warnings = append(warnings, warning.Text)
		}
		words.warnings(warnings)
	})
}
