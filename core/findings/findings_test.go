package findings_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/tests/rig"
)

// simulated holds measured stand-ins for reconstructions: each stimulus at a low resolution under
// coarse coloured noise. They are measured once, and a simulated subject draws its trials from them.
var simulated = sync.OnceValue(func() map[string][]findings.Trial {
	const side, count, noise = 57, 25, 70
	all, random := map[string][]findings.Trial{}, rand.New(rand.NewPCG(1, 2))
	for _, s := range illusion.All() {
		if !analysed(s) {
			continue
		}
		clean := s.Draw(side)
		for range count {
			p, trial := picture.New(side, side, 3), findings.Trial{Stimulus: s}
			for i, level := range clean.Pixels {
				p.Pixels[i] = uint8(min(max(float64(level)+noise*random.NormFloat64(), 0), 255))
			}
			trial.Measure(p)
			all[s.Name] = append(all[s.Name], trial)
		}
	}
	return all
})

func analysed(s illusion.Stimulus) bool {
	return !strings.HasPrefix(s.Role, "extra") && (s.Geometry == nil || s.Inducers == 19)
}

// scan simulates one area. If it sees the illusions, it responds to them as to their positive controls.
func scan(place findings.Place, sees bool, random *rand.Rand) (trials []findings.Trial) {
	for _, s := range slices.DeleteFunc(illusion.All(), func(s illusion.Stimulus) bool { return !analysed(s) }) {
		pool := simulated()[s.Name]
		if sees && s.Role == illusion.Illusion {
			pool = simulated()[s.Positive]
		}
		for number := range 20 {
			trial := pool[random.IntN(len(pool))]
			trial.Place, trial.Stimulus, trial.Number = place, s, number+1
			trials = append(trials, trial)
		}
	}
	return trials
}

func analyse(t *testing.T, trials []findings.Trial, permutations int, baselines ...string) findings.Findings {
	options := findings.DefaultOptions()
	options.Permutations, options.Baselines = permutations, baselines
	return rig.Must(findings.Analyse(t.Context(), trials, options))(t)
}

func TestTellsASimulatedIllusionFromNone(t *testing.T) {
	const draws = 100
	random, ones := rand.New(rand.NewPCG(3, 4)), map[bool]int{true: 1}
	for _, sees := range []bool{false, true} {
		found := map[string]int{}
		for range draws {
			trials := slices.Concat(scan(findings.Place{Subject: "S1", Area: "V1"}, sees, random), scan(findings.Place{Subject: "S1", Area: "noise"}, false, random))
			f := analyse(t, trials, 99, "noise")
			for _, verdict := range f.Verdicts {
				found[verdict.Family] += ones[verdict.Found]
			}
			for _, test := range f.Tests {
				if test.Contrast == findings.OverBaseline {
					found[test.Family+" over its baseline"] += ones[test.Significant]
				}
			}
		}
		t.Logf("sees the illusions: %t; significant of %d: %v", sees, draws, found)
		for name, count := range found {
			if len(found) != 6 || sees && count < draws*80/100 || !sees && count > draws*10/100 {
				t.Errorf("sees the illusions: %t; %s is significant in %d of %d", sees, name, count, draws)
			}
		}
	}
}

func lineTrial(name string, number, whole int, onLine, across string) findings.Trial {
	s, _ := illusion.InName(name)
	closer := measure.Inducer
	if illusion.Between(whole, s.Illusory) < illusion.Between(whole, s.Inducer) {
		closer = measure.Illusory
	}
	pair := func(closer string) []measure.Reading {
		return slices.Repeat([]measure.Reading{{Orientation: &whole, Closer: closer}}, 2)
	}
	line := measure.Line{Reading: measure.Reading{Orientation: &whole, Closer: closer}, IllusoryDisks: pair(onLine), OtherDisks: pair(across)}
	return findings.Trial{Place: findings.Place{Subject: "S1", Area: "V1"}, Stimulus: s, Number: number, Line: line}
}

func TestDisksThatAgreeDoNotCountTwice(t *testing.T) {
	const draws = 600
	random, paper, permuted := rand.New(rand.NewPCG(5, 6)), 0, 0
	coin := func() string { return []string{measure.Illusory, measure.Inducer}[random.IntN(2)] }
	for range draws {
		var trials []findings.Trial
		for number := range 120 {
			trials = append(trials, lineTrial("abuttingLine005", number, 0, coin(), coin()))
		}
		test := analyse(t, trials, 199).Tests[0]
		if test.Paper.P < 0.05 {
			paper++
		}
		if test.Significant {
			permuted++
		}
	}
	t.Logf("false positives of %d: %d by the z test, %d by permutation", draws, paper, permuted)
	if paper < draws*9/100 || permuted < draws*2/100 || permuted > draws*7/100 {
		t.Error("only the permutation test should stay near 5%")
	}
}

func TestAnEffectThatTheBaselineSharesIsNoIllusion(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	trials := slices.Concat(scan(findings.Place{Subject: "S1", Area: "V1"}, true, random), scan(findings.Place{Subject: "S1", Area: "noise"}, true, random))
	guarded, unguarded := analyse(t, trials, 199, "noise"), analyse(t, trials[:len(trials)/2], 199)
	for i, verdict := range guarded.Verdicts {
		if alone := unguarded.Verdicts[i]; verdict.Found || !verdict.Guarded || alone.Found || alone.Guarded || alone.P > unguarded.Level {
			t.Errorf("with the baseline %+v, and without %+v", verdict, unguarded.Verdicts[i])
		}
	}
	if len(guarded.Verdicts) != 3 || !strings.Contains(unguarded.Warnings[0], "no baseline") {
		t.Error(guarded.Verdicts, unguarded.Warnings)
	}
	if tally := unguarded.FoundIn("V1", illusion.Lines); tally.String() != "no baseline" || !strings.Contains(unguarded.Summary(illusion.Lines), "cannot be judged") {
		t.Error(tally, unguarded.Summary(illusion.Lines))
	}
	options := findings.Options{Baselines: []string{"noise"}, Blind: []string{"noise"}, Permutations: 9, Level: 0.5}
	trials[len(trials)-1].Grey = true
	blind := rig.Must(findings.Analyse(t.Context(), trials, options))(t)
	if blind.Verdicts[0].Guarded || !strings.Contains(blind.Warnings[0], "only grey levels") {
		t.Error(blind.Verdicts, blind.Warnings)
	}
}

func TestNoiseThatDrownsTheBrokenInducersIsNoIllusion(t *testing.T) {
	for shown, want := range map[int]bool{19: false, 21: true} {
		var trials []findings.Trial
		for number := range 40 {
			seen, clean := lineTrial("abuttingLine005", number, 0, measure.Inducer, measure.Inducer), lineTrial("abuttingLine005", number, 0, measure.Inducer, measure.Inducer)
			if clean.Area = "noise"; number < shown {
				seen = lineTrial("abuttingLine005", number, 90, measure.Illusory, measure.Inducer)
			}
			trials = append(trials, seen, clean)
		}
		if v := analyse(t, trials, 199, "noise").Verdicts[0]; v.Found != want || v.WithinChance == want || v.P > 0.05 {
			t.Errorf("%d of 40 trials show the line: %+v", shown, v)
		}
	}
}

func TestHistogramsTurnTowardsTheIllusoryLine(t *testing.T) {
	// These have the four diagonal configurations. The first three trials lie within 7° of their illusory line.
	var trials []findings.Trial
	for name, degrees := range map[string]int{"abuttingLine001": 52, "abuttingLine003": 135, "abuttingLine007": 38, "abuttingLine009": 83} {
		trials = append(trials, lineTrial(name, 1, degrees, measure.Illusory, measure.Inducer))
	}
	f := analyse(t, trials, 9)
	got := f.Proportions[slices.IndexFunc(f.Proportions, func(p findings.Proportion) bool { return p.Configuration == "difference-45" })]
	want := findings.Proportion{
		Place: findings.Place{Area: "V1"}, Inducers: 19, Configuration: "difference-45", Region: findings.Whole,
		Readings: 4, Illusory: 3, Inducer: 1, Share: 0.75, Histogram: []int{1, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHolmSpansOneSubjectsAreasAndOrderDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var trials []findings.Trial
	for _, place := range [][2]string{{"S10", "LOC"}, {"S10", "V2"}, {"S2", "V2"}, {"S2", "noise"}} {
		trials = append(trials, scan(findings.Place{Subject: place[0], Area: place[1]}, true, random)...)
	}
	f := analyse(t, trials, 199, "noise")
	if got := fmt.Sprint(f.Subjects, f.Areas); got != "[S2 S10] [V2 LOC noise]" {
		t.Error(got)
	}
	for _, test := range f.Tests {
		if want := map[string]float64{"S10": 0.01, "S2": 0.005}[test.Subject]; test.Contrast == findings.OverControl && test.Holm != want {
			t.Errorf("%+v: want %g", test, want)
		}
	}
	if !strings.Contains(strings.Join(f.Warnings, ""), `no evidence of one: illusory-over-other-disks for lines in "noise"`) {
		t.Error("a baseline that shows the illusion gives only", f.Warnings)
	}
	slices.Reverse(trials)
	if !reflect.DeepEqual(f, analyse(t, trials, 199, "noise")) {
		t.Error("the order of the trials matters")
	}
}

func TestBlankPicturesGiveValidJSONAndNoFinding(t *testing.T) {
	var trials []findings.Trial
	for _, s := range illusion.All() {
		trial := findings.Trial{Place: findings.Place{Subject: "S1", Area: "V1"}, Stimulus: s}
		trial.Measure(picture.New(measure.Size, measure.Size, 3))
		trials = append(trials, trial, trial)
	}
	for _, count := range []int{0, 1, len(trials)} {
		f := analyse(t, trials[:count], 99)
		rig.Must(json.Marshal(f))(t)
		if slices.ContainsFunc(f.Tests, func(test findings.Test) bool { return test.Paper != nil || test.Holm != 1 }) {
			t.Errorf("%+v", f.Tests)
		}
		if count > 0 && !strings.Contains(strings.Join(f.Warnings, ""), "blank") {
			t.Error(f.Warnings)
		}
	}
}
