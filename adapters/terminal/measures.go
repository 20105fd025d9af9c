package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/tuning"
)

// Lines prints a row for each file.
func (p Printer) Lines(lines []experiment.MeasuredLine) error {
	return p.print(lines, func(words page) {
		var notes []string
		degrees := func(readings ...measure.Reading) string {
			var texts []string
			for _, r := range readings {
				text := "blank"
				if r.Orientation != nil {
					text = fmt.Sprintf("%d°", *r.Orientation)
				}
				if r.Rim {
					text, notes = text+"?", []string{"A ? marks a disk so faint that the measure reads its rim."}
				}
				texts = append(texts, text)
			}
			return cmp.Or(strings.Join(texts, " "), "-")
		}
		words.row("FILE", "ORIENTATION", "CLOSER TO", "ILLUSORY DISKS", "OTHER DISKS")
		for _, line := range lines {
			words.row(measuredFile(line.Measured), degrees(line.Reading), cmp.Or(line.Closer, "-"), degrees(line.IllusoryDisks...), degrees(line.OtherDisks...))
		}
		words.sentences("", notes)
	})
}

func measuredFile(m experiment.Measured) string {
	if m.Stretched {
		return m.File + " (stretched to a square)"
	}
	return m.File
}

// Colours prints a row for each file.
func (p Printer) Colours(colours []experiment.MeasuredColour) error {
	return p.print(colours, func(words page) {
		words.row("FILE", "SURFACE", "STIMULUS", "SURFACE ALONE")
		for _, c := range colours {
			words.row(measuredFile(c.Measured), fmt.Sprintf("%.4f", c.Surface), fmt.Sprintf("%.4f", c.Colour.Stimulus), fmt.Sprintf("%.4f", c.Alone))
		}
	})
}

// Findings prints each area's pooled quantities, and in how many subjects each illusion was found.
func (p Printer) Findings(f findings.Findings) error {
	return p.print(f, func(words page) {
		words.findings(f)
		words.warnings(f.Warnings)
	})
}

func (p page) findings(f findings.Findings) {
	p.row(fmt.Sprintf("%d reconstructions. Lines: the share closer to the illusory line. Colour: the expected surface's coefficient.", f.Trials))
	p.row()
	p.row("AREA", "LINES", "ILLUSORY DISKS", "OTHER DISKS", "FOUND IN", "EHRENSTEIN", "CONTROL", "FOUND IN", "VARIN", "CONTROL", "FOUND IN")
	for _, area := range f.Areas {
		pooled := findings.Place{Area: area}
		cells := []string{area, pooledShare(f, pooled, findings.Whole), pooledShare(f, pooled, findings.IllusoryDisks), pooledShare(f, pooled, findings.OtherDisks), foundIn(f, area, illusion.Lines)}
		for _, family := range []string{illusion.Ehrenstein, illusion.Varin} {
			cells = append(cells, pooledSurface(f, pooled, family, illusion.Illusion), pooledSurface(f, pooled, family, illusion.Control), foundIn(f, area, family))
		}
		if f.IsBaseline(area) {
			cells[0] += " (baseline)"
		}
		p.row(cells...)
	}
}

func foundIn(f findings.Findings, area, family string) string {
	tally := f.FoundIn(area, family)
	if tally.Tested == 0 && tally.Unguarded > 0 {
		return fmt.Sprintf("%s (paper's test: %s)", tally, f.ByPapersTest(area, family))
	}
	return tally.String()
}

func pooledShare(f findings.Findings, place findings.Place, region string) string {
	for _, p := range f.Proportions {
		if p.Place == place && p.Region == region && p.Headline() {
			return fmt.Sprintf("%.1f%%", 100*p.Share)
		}
	}
	return "-"
}

func pooledSurface(f findings.Findings, place findings.Place, family, role string) string {
	for _, c := range f.Coefficients {
		if c.Place == place && c.Family == family && c.Role == role && c.Configuration == findings.Pooled && c.Regression == findings.WithStimulus {
			return fmt.Sprintf("%.3f", c.Mean.Mean)
		}
	}
	return "-"
}

// Tuning prints a row for each layer's lines, and one for each of its colour figures.
func (p Printer) Tuning(results tuning.Results) error {
	return p.print(results, func(words page) {
		words.row("Units that prefer one orientation, and the share that keep it (chance is 8.3%):")
		words.row("LAYER", "CHOSEN", "ILLUSORY LINE", "REAL LINE")
		for _, o := range results.Orientation {
			shares := []string{"-", "-"}
			if o.Illusion != nil {
				shares = []string{fmt.Sprintf("%.1f%%", 100*o.Illusion.Agreement.Mean), fmt.Sprintf("%.1f%%", 100*o.Positive.Agreement.Mean)}
			}
			words.row(o.Layer, fmt.Sprintf("%.1f of %d", o.Chosen, o.Units), shares[0], shares[1])
		}
		if len(results.Colour) > 0 {
			words.sentences("", []string{"Units that prefer red, and their activation over that to a grey surface:"})
			words.row("LAYER", "FIGURE", "CHOSEN", "ILLUSION", "CONTROL", "REAL SURFACE")
		}
		for _, c := range results.Colour {
			means := []string{"-", "-", "-"}
			if c.Illusion != nil {
				means = []string{fmt.Sprintf("%.3g", c.Illusion.Mean), fmt.Sprintf("%.3g", c.Control.Mean), fmt.Sprintf("%.3g", c.Positive.Mean)}
			}
			words.row(append([]string{c.Layer, c.Configuration, fmt.Sprintf("%d of %d", c.Chosen, c.Units)}, means...)...)
		}
		words.warnings(results.Warnings)
	})
}
