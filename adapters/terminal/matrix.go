package terminal

import (
	"fmt"
	"io"
	"slices"

	"github.com/percept-vision/percept/core/compare"
	"github.com/percept-vision/percept/core/experiment"
)

// PrintStep says which run of a matrix the progress that follows belongs to.
func PrintStep(out io.Writer, what string, number, total int, run string) {
	fmt.Fprintf(out, "%s %d of %d: %s\n", what, number, total, inert(run))
}

// Comparison prints a line for each setting. Its JSON is that of comparison.json, with the places added.
func (p Printer) Comparison(c compare.Comparison, folder, report string) error {
	document := struct {
		Folder string `json:"folder"`
		Page   string `json:"page"`
		compare.Comparison
	}{folder, report, c}
	return p.print(document, func(words page) {
		warnings := slices.Clone(c.Warnings)
		words.row("TOP-1 %", "SEEDS", "CLEAN", "GRATINGS", "MOVED", "GRATINGS IN THE PAPER")
		for _, s := range c.Settings {
			clean, gratings, paper := s.Find(compare.Key{Measure: compare.Clean}), s.Find(compare.Key{Measure: compare.Gratings}), "-"
			if gratings.Paper != nil {
				paper = fmt.Sprintf("%.1f for %s", 100**gratings.Paper, s.Paper.Model)
			}
			words.row(s.Label, fmt.Sprint(len(s.Seeds)), pooled(clean.Accuracy), pooled(gratings.Accuracy), pooled(gratings.Moved), paper)
			for _, warning := range s.Warnings {
				warnings = append(warnings, s.Label+": "+warning)
			}
		}
		words.pooledControls(c.Settings)
		words.sentences("Warning: ", warnings)
		words.row()
		words.row("Report: " + report)
	})
}

func pooled(p *compare.Pooled) string {
	switch {
	case p == nil:
		return "-"
	case p.Deviation != nil:
		return fmt.Sprintf("%.1f ± %.1f", 100*p.Mean, 100**p.Deviation)
	}
	return fmt.Sprintf("%.1f (%.1f to %.1f)", 100*p.Mean, 100*p.Low, 100*p.High)
}

// MatrixForecast prints what each run would need, and all together.
func (p Printer) MatrixForecast(f experiment.MatrixForecast) error {
	return p.print(f, func(words page) {
		words.row(fmt.Sprintf("%s is valid. On %s, its runs need:", f.Name, f.Runs[0].Device))
		words.row()
		words.row("RUN", "PARAMETERS", "TRAINING IMAGES/S", "TIME, ABOUT", "MEMORY, AT LEAST")
		var notes, warnings []string
		for _, run := range f.Runs {
			words.row(run.Run, fmt.Sprint(run.Model.Parameters), fmt.Sprintf("%.1f", run.TrainRate), duration(run.Seconds), memory(run.MemoryBytes))
			if len(run.Notes) > 0 {
				notes = append(notes, run.Run+": "+run.Notes[0])
			}
			for _, warning := range run.Warnings {
				if !slices.Contains(warnings, warning) {
					warnings = append(warnings, warning)
				}
			}
		}
		words.row("All, one after another", "", "", duration(f.Seconds), memory(f.MemoryBytes))
		words.row()
		words.disk(f.Needed())
		words.sentences("", notes)
		words.sentences("Warning: ", warnings)
	})
}
