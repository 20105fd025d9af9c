package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/lists"
)

// warnings tell where a result may be an artefact.
func (f Findings) warnings(trials []Trial) []string {
	warnings := []string{}
	warn := func(format string, args ...any) {
		warnings = lists.AppendNew(warnings, fmt.Sprintf(format, args...))
	}
	if slices.ContainsFunc(trials, func(t Trial) bool { return t.Stretched }) {
		warn("Some pictures are not square. They were stretched, which changes oblique angles.")
	}
	if slices.ContainsFunc(trials, func(t Trial) bool { return t.Grey && t.Stimulus.Family != illusion.Lines }) {
		warn("Some pictures of colour stimuli have only grey levels, and could not show the colour if it were seen.")
	}
	var unguarded []string
	for _, v := range f.Verdicts {
		if !v.Guarded && !slices.Contains(unguarded, v.Subject) {
			unguarded = append(unguarded, v.Subject)
		}
	}
	if len(unguarded) > 0 {
		warn("Some tests of %s have no baseline that shows the stimuli, such as stimulus features with noise, and give no verdict: the stimuli with mere noise can pass the paper's test.", strings.Join(unguarded, ", "))
	}
	var misled []string
	for _, t := range f.Tests {
		if where := fmt.Sprintf("%s for %s in %q", t.Contrast, t.Family, t.Area); t.Significant && t.Contrast != OverIllusion && f.IsBaseline(t.Area) && !slices.Contains(misled, where) {
			misled = append(misled, where)
		}
	}
	if len(misled) > 0 {
		warn("A contrast that is significant in a baseline, which holds no illusion, is by itself no evidence of one: %s.", strings.Join(misled, "; "))
	}
	var blank, faint []string
	for _, p := range f.Proportions {
		if p.Subject == "" && p.Headline() && p.Region == Whole {
			if p.Blank > 0 {
				blank = append(blank, fmt.Sprintf("%d of %d in %q", p.Blank, p.Readings, p.Area))
			}
			if 10*p.Rim > p.Readings {
				faint = append(faint, fmt.Sprintf("%d of %d in %q", p.Rim, p.Readings, p.Area))
			}
		}
	}
	if len(blank) > 0 {
		warn("Some pictures of illusory lines are blank, and count as closer to neither line: %s.", strings.Join(blank, ", "))
	}
	if len(faint) > 0 {
		warn("Many pictures of illusory lines are so faint that the measure reads the rim of its own disk: %s.", strings.Join(faint, ", "))
	}
	if areas := len(slices.DeleteFunc(slices.Clone(f.Areas), f.IsBaseline)); float64(areas) > f.Level*float64(f.Permutations+1) {
		warn("With %d permutations and %d areas, no test can reach a level of %g.", f.Permutations, areas, f.Level)
	}
	return warnings
}
