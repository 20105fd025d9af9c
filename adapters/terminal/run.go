package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/results"
)

// Run prints the outcome of a run. Its JSON is that of results.json, with the folder added.
func (p Printer) Run(run results.Run, folder, report string) error {
	document := struct {
		Folder string `json:"folder"`
		results.Run
	}{folder, run}
	return p.print(document, func(words page) {
		words.evaluation(experiment.Evaluation{Score: run.Clean, Gratings: run.Gratings})
		for _, other := range run.Beside {
			words.row()
			words.row(fmt.Sprintf("Beside it, %s at %d px", other.Name, other.Model.Size))
			words.estimate("Clean pictures", other.Clean.Estimate(), "")
			if other.Gratings != nil {
				words.means(*other.Gratings, "")
			}
		}
		words.warnings(run.Warnings)
		words.row()
		words.row("Report: " + report)
	})
}
