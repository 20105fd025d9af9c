package findings_test

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
)

func TestAnAreaIsSetAgainstItsOwnBaselines(t *testing.T) {
	line, _ := illusion.InName("abuttingLine005")
	var trials []findings.Trial
	// Of 20 trials, so many show the line in the whole picture, in the disks on it and in the others.
	add := func(area string, whole, on, off int) {
		for n := range 20 {
			reading := func(shown int) measure.Reading {
				return measure.Reading{Closer: map[bool]string{true: measure.Illusory, false: measure.Inducer}[n < shown]}
			}
			disks := func(shown int) []measure.Reading { return slices.Repeat([]measure.Reading{reading(shown)}, 2) }
			trials = append(trials, findings.Trial{
				Place: findings.Place{Subject: "S1", Area: area}, Stimulus: line, Number: n,
				Line: measure.Line{Reading: reading(whole), IllusoryDisks: disks(on), OtherDisks: disks(off)},
			})
		}
	}
	// Each area shows the line no more often than chance would. V2's noise alone shows it, and so does V3's generator.
	for area, baselines := range map[string]struct{ noise, otherDisks int }{"V1": {0, 12}, "V2": {10, 12}, "V3": {0, 0}} {
		add(area, 10, 12, 0)
		add(findings.OwnBaseline(area, "noise"), baselines.noise, 0, 0)
		add(findings.OwnBaseline(area, "shuffled"), 10, 12, baselines.otherDisks)
	}
	options := findings.DefaultOptions()
	options.Baselines, options.Blind = []string{"noise", "shuffled"}, []string{"shuffled"}
	f, err := findings.Analyse(t.Context(), trials, options)
	if got := f.Summary(illusion.Lines); err != nil || got != "the illusory line is found in V1. It is not found in V2, V3." || f.ByPapersTest("V3", illusion.Lines).Passed != 1 {
		t.Error(got, err, f.Verdicts)
	}
}
