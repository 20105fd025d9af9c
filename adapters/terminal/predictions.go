package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/experiment"
)

// Predictions prints a line for each file and, if asked, one for each of its likeliest classes.
func (p Printer) Predictions(predictions []experiment.Prediction, withTop bool) error {
	return p.print(predictions, func(words page) {
		for _, prediction := range predictions {
			cells := []string{prediction.File, prediction.Label}
			if prediction.Edges != "" {
				cells = append(cells, prediction.Edges)
			}
			if cam := prediction.GradCAM; cam != nil {
				cells = append(cells, cam.File)
				if cam.Peak == 0 {
					cells = append(cells, "blank: no place speaks for "+cam.Class)
				}
			}
			words.row(cells...)
			for i := 0; withTop && i < len(prediction.Top); i++ {
				words.row(fmt.Sprintf("%7.2f%%", 100*prediction.Top[i].Probability), prediction.Top[i].Label)
			}
		}
	})
}
