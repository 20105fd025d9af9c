package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/likeness"
)

func (words page) likeness(found []likeness.Comparison) {
	for _, c := range found {
		words.row(fmt.Sprintf("%s (subject %s, area %s)", c.Title(), c.Subject, c.Area))
		words.row("PICTURES", "CORRELATION", "95% INTERVAL", "IDENTIFICATION")
		for _, s := range c.Scores {
			if r := s.Correlation; s.Source == likeness.Decoded || s.Route == likeness.Chosen || s.Route == likeness.Pixels {
				words.row(s.Words(), fmt.Sprintf("%.3f", r.Mean), fmt.Sprintf("%.3f to %.3f", r.Low, r.High), fmt.Sprintf("%.1f%%", 100*s.Identification.Mean))
			}
		}
		words.sentences("", c.Verdicts)
		words.sentences("Warning: ", c.Warnings)
		words.row()
	}
}
