package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/illusion"
)

// Tally counts the subjects who pass a test, among those who took it.
type Tally struct {
	Passed, Tested int
	// Unguarded counts the others, who cannot be judged for want of a baseline.
	Unguarded int
}

func (t Tally) String() string {
	switch {
	case t.Tested == 0 && t.Unguarded > 0:
		return "no baseline"
	case t.Tested == 0:
		return "-"
	}
	return fmt.Sprintf("%d of %d", t.Passed, t.Tested)
}

func (t *Tally) add(passed bool) {
	if t.Tested++; passed {
		t.Passed++
	}
}

// FoundIn counts the verdicts on an area.
func (f Findings) FoundIn(area, family string) (tally Tally) {
	for _, v := range f.Verdicts {
		switch {
		case v.Area != area || v.Family != family:
		case v.Guarded:
			tally.add(v.Found)
		default:
			tally.Unguarded++
		}
	}
	return tally
}

// PaperLevel is that of the paper's counts by area.
const PaperLevel = 0.05

// ByPapersTest counts as the paper does: a family's own contrast alone, by the z or t test, with no correction.
func (f Findings) ByPapersTest(area, family string) (tally Tally) {
	for _, t := range f.Tests {
		if t.Area == area && t.Family == family && t.isOwn() {
			tally.add(t.Paper != nil && t.Paper.P < PaperLevel)
		}
	}
	return tally
}

// InPaper is ByPapersTest as the text of Cheng et al. 2023 gives it for their subjects. It has no Tested for another area.
func InPaper(area, family string) Tally {
	passed, rank := map[string][]int{
		illusion.Lines: {7, 5, 7, 7, 7, 6, 4, 3}, illusion.Ehrenstein: {7, 5, 7, 7, 7, 7, 7, 6}, illusion.Varin: {3, 2, 2, 2, 3, 4, 3, 1},
	}[family], areaRank(area)
	switch {
	case rank >= len(passed):
		return Tally{}
	case family == illusion.Varin:
		return Tally{Passed: passed[rank], Tested: 6}
	}
	return Tally{Passed: passed[rank], Tested: 7}
}

// ShareInPaper is the paper's share of whole pictures that are closer to the illusory line, from the
// whole visual cortex, for a difference of 90 or 45 degrees.
func ShareInPaper(difference int) float64 { return map[int]float64{90: 0.611, 45: 0.652}[difference] }

// FamilyWords names a family within a sentence.
func FamilyWords(family string) string {
	return map[string]string{illusion.Lines: "the illusory line", illusion.Ehrenstein: "Ehrenstein's neon colour", illusion.Varin: "Varin's neon colour"}[family]
}

// Summary says in which areas a family of illusions is found. It is empty if none was tested.
func (f Findings) Summary(family string) string {
	var found, missing []string
	for _, area := range f.Areas {
		switch tally := f.FoundIn(area, family); {
		case tally.Passed > 0 && tally.Tested > 1:
			found = append(found, fmt.Sprintf("%s (%s subjects)", area, tally))
		case tally.Passed > 0:
			found = append(found, area)
		case tally.Tested > 0:
			missing = append(missing, area)
		}
	}
	switch name := FamilyWords(family); {
	case found == nil && missing == nil && slices.ContainsFunc(f.Verdicts, func(v Verdict) bool { return v.Family == family }):
		return name + " cannot be judged without a baseline that shows the stimuli."
	case found == nil && missing == nil:
		return ""
	case found == nil:
		return name + " is found in no area."
	case missing == nil:
		return fmt.Sprintf("%s is found in %s.", name, strings.Join(found, ", "))
	default:
		return fmt.Sprintf("%s is found in %s. It is not found in %s.", name, strings.Join(found, ", "), strings.Join(missing, ", "))
	}
}

// Sentence says what a test compares, and what came out.
func (t Test) Sentence() string {
	claim := map[string]string{
		OverBaseline:      fmt.Sprintf("The illusion's surface is redder than in the baseline %q", t.Baseline),
		DisksOverBaseline: fmt.Sprintf("The disks on the line lead the others by more than in the baseline %q", t.Baseline),
		OverFewInducers:   "The line shows more often with 19 inducers than with 3",
		OverOtherDisks:    "The line shows more often in the disks on it than in the others",
		OverControl:       "The illusion's surface is redder than its control's",
		OverIllusion:      "A real surface is redder than the illusory one",
	}[t.Contrast]
	sides := fmt.Sprintf("%.3f against %.3f", t.First.Mean, t.Second.Mean)
	if t.Family == illusion.Lines {
		sides = fmt.Sprintf("%.1f%% against %.1f%%", 100*t.First.Mean, 100*t.Second.Mean)
		switch t.Contrast {
		case OverBaseline:
			claim = fmt.Sprintf("The line shows more often than in the baseline %q", t.Baseline)
		case OverIllusion:
			claim = "A real line shows more often than the illusory one"
		}
	}
	answer, paper := "not shown", ""
	if t.Significant {
		answer = "yes"
	}
	if t.Paper != nil {
		paper = fmt.Sprintf("; by the paper's test p = %.2g", t.Paper.P)
	}
	return fmt.Sprintf("%s: %s (%s; corrected p = %.2g%s).", claim, answer, sides, t.Holm, paper)
}
