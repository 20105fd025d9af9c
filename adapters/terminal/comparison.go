package terminal

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/compare"
)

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
		words.warnings(warnings)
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
