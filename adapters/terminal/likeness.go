package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/likeness"
)

func (p page) likeness(found []likeness.Comparison) {
	for _, c := range found {
		p.row(fmt.Sprintf("%s (subject %s, area %s)", c.Title(), c.Subject, c.Area))
		p.row("PICTURES", "CORRELATION", "95% INTERVAL", "IDENTIFICATION")
		for _, s := range c.Scores {
			if r := s.Correlation; s.Source == likeness.Decoded || s.Route == likeness.Chosen || s.Route == likeness.Pixels {
				p.row(s.Words(), fmt.Sprintf("%.3f", r.Mean), fmt.Sprintf("%.3f to %.3f", r.Low, r.High), fmt.Sprintf("%.1f%%", 100*s.Identification.Mean))
			}
		}
		p.sentences("", c.Verdicts)
		p.warnings(c.Warnings)
		p.row()
	}
}
