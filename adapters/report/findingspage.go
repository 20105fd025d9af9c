package report

import (
	"slices"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/pipeline"
)

// findingsView is what the template reads of one generator's findings.
type findingsView struct {
	*findings.Findings
	Generator   string
	IsSimulated bool
	// areas leaves out the baselines.
	areas    []string
	shares   map[shareKey]findings.Proportion
	surfaces map[surfaceKey]findings.Coefficient
}

// FindingsOf is nil if the generator drew no illusion.
func (p reconstructionPage) FindingsOf(g pipeline.Outcome) *findingsView {
	if g.Findings == nil {
		return nil
	}
	v := &findingsView{g.Findings, g.Label, p.Simulation != nil, p.Decoding.Areas, map[shareKey]findings.Proportion{}, map[surfaceKey]findings.Coefficient{}}
	for _, s := range v.Proportions {
		v.shares[shareKey{s.Place, s.Real, s.Inducers, s.Configuration, s.Region}] = s
	}
	for _, c := range v.Coefficients {
		v.surfaces[surfaceKey{c.Place, c.Family, c.Role, c.Configuration, c.Regression}] = c
	}
	return v
}

// Families are those with a verdict.
func (v findingsView) Families() []string {
	return slices.DeleteFunc([]string{illusion.Lines, illusion.Ehrenstein, illusion.Varin}, func(family string) bool { return v.Summary(family) == "" })
}

// Named heads a family's columns, and Said is its verdict.
func (findingsView) Named(family string) string  { return capitalise(findings.FamilyWords(family)) }
func (v findingsView) Said(family string) string { return capitalise(v.Summary(family)) }

// RealAreas are the rows of the verdicts.
func (v findingsView) RealAreas() []string { return v.areas }

// InPaper counts the paper's own subjects.
func (findingsView) InPaper(area, family string) findings.Tally {
	return findings.InPaper(area, family)
}

// HasPapersAreas reports whether the paper has counts to set beside these.
func (v findingsView) HasPapersAreas() bool {
	return slices.ContainsFunc(v.areas, func(area string) bool { return v.InPaper(area, illusion.Lines).Tested > 0 })
}

// wordedSubjects have their tests spelt out. The others' are in the table alone.
const wordedSubjects = 10

// testGroup has the tests of one family in one subject's area.
type testGroup struct {
	findings.Verdict
	Tests []findings.Test
}

// TestGroups are by subject, area and family.
func (v findingsView) TestGroups() (groups []testGroup) {
	for _, subject := range v.Subjects[:min(len(v.Subjects), wordedSubjects)] {
		for _, area := range v.areas {
			for _, verdict := range v.Verdicts {
				if verdict.Place == (findings.Place{Subject: subject, Area: area}) {
					own := slices.DeleteFunc(slices.Clone(v.Tests), func(t findings.Test) bool { return t.Place != verdict.Place || t.Family != verdict.Family })
					groups = append(groups, testGroup{verdict, own})
				}
			}
		}
	}
	return groups
}
