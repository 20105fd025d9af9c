package findings

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/core/stats"
)

// The contrasts. Each asks whether its first sample lies above its second.
const (
	// OverBaseline sets an area's illusions against a baseline's (Figure 3C for lines).
	OverBaseline = "area-over-baseline"
	// DisksOverBaseline takes its place for lines if the baseline is blind. By chance half of a blind one's pictures
	// are closer to the illusory line, so it is the lead of the illusory disks over the others that is compared.
	DisksOverBaseline = "disks-over-baseline"
	// OverFewInducers sets 19 inducers against 3 (Figure 3D).
	OverFewInducers = "19-over-3-inducers"
	// OverOtherDisks sets the disks on the illusory line against those across it (Figures 3E and 3F).
	OverOtherDisks = "illusory-over-other-disks"
	// OverControl sets a colour illusion against its control (Figures 4E and 4F).
	OverControl = "illusion-over-control"
	// OverIllusion sets real lines or surfaces against illusory ones (Figures 4I and 4J for colour).
	OverIllusion = "real-over-illusion"
)

// Test is one contrast in one subject's area.
type Test struct {
	Place
	Family   string `json:"family"`
	Contrast string `json:"contrast"`
	// Baseline is the second sample's area for OverBaseline and DisksOverBaseline.
	Baseline string `json:"baseline,omitempty"`
	First    Side   `json:"first"`
	Second   Side   `json:"second"`
	// Paper is the paper's test: z for lines, Welch's t for colour. It is nil if the samples are too few or do not vary.
	Paper *stats.Result `json:"paper"`
	// Permuted is the permutation test's p, and Holm is that corrected for the subject's areas.
	Permuted float64 `json:"p_permutation"`
	Holm     float64 `json:"p_holm"`
	// Significant goes by Holm.
	Significant bool `json:"significant"`
}

// Side is one sample of a test: a share closer to the illusory line, or a mean coefficient.
type Side struct {
	Count int     `json:"count"`
	Mean  float64 `json:"mean"`
}

// comparison is a test that is yet to be permuted.
type comparison struct {
	Test
	strata []stats.Stratum
}

func compare(place Place, at map[Place]sample, o Options) (all []comparison) {
	add := func(t Test, first, second []float64, strata []stats.Stratum) {
		if len(first) == 0 || len(second) == 0 {
			return
		}
		t.Place, t.First, t.Second = place, Side{len(first), stats.MeanOf(first).Mean}, Side{len(second), stats.MeanOf(second).Mean}
		if t.Family != illusion.Lines {
			t.Paper = stats.Welch(first, second)
		} else if t.Contrast != DisksOverBaseline {
			t.Paper = stats.Proportions(int(floats.Sum(first)), len(first), int(floats.Sum(second)), len(second))
		}
		all = append(all, comparison{t, strata})
	}
	// Configurations differ from each other, so only those that both samples have count, and trials are
	// exchanged only within one.
	between := func(t Test, first, second sample, values func(sample) []float64) {
		var strata []stats.Stratum
		var both stats.Stratum
		for _, configuration := range first.configurations() {
			if s := (stats.Stratum{First: values(first.in(configuration)), Second: values(second.in(configuration))}); len(s.Second) > 0 {
				strata, both.First, both.Second = append(strata, s), append(both.First, s.First...), append(both.Second, s.Second...)
			}
		}
		add(t, both.First, both.Second, strata)
	}

	trials, whole := at[place], func(s sample) []float64 { return s.hits(Whole) }
	overBaselines := func(family string, values func(sample) []float64) {
		for _, baseline := range o.Baselines {
			if !o.IsBaseline(place.Area) {
				theirs := slices.Concat(at[Place{place.Subject, baseline}], at[Place{place.Subject, OwnBaseline(place.Area, baseline)}]).of(family, illusion.Illusion)
				t, values := Test{Family: family, Contrast: OverBaseline, Baseline: baseline}, values
				if family == illusion.Lines && slices.Contains(o.Blind, baseline) {
					t.Contrast, values = DisksOverBaseline, sample.leads
				}
				between(t, trials.of(family, illusion.Illusion), theirs, values)
			}
		}
	}
	lines := trials.of(illusion.Lines, illusion.Illusion)
	overBaselines(illusion.Lines, whole)
	between(Test{Family: illusion.Lines, Contrast: OverFewInducers}, lines, trials.of(illusion.Lines, illusion.Control).withInducers(3), whole)
	add(Test{Family: illusion.Lines, Contrast: OverOtherDisks}, lines.hits(IllusoryDisks), lines.hits(OtherDisks), lines.pairsOfDisks())
	between(Test{Family: illusion.Lines, Contrast: OverIllusion}, trials.of(illusion.Lines, illusion.Positive).withInducers(19), lines, whole)
	for _, family := range []string{illusion.Ehrenstein, illusion.Varin} {
		seen, surfaces := trials.of(family, illusion.Illusion), func(s sample) []float64 { return s.surfaces(WithStimulus) }
		overBaselines(family, surfaces)
		between(Test{Family: family, Contrast: OverControl}, seen, trials.of(family, illusion.Control), surfaces)
		between(Test{Family: family, Contrast: OverIllusion}, trials.of(family, illusion.Positive), seen, func(s sample) []float64 { return s.surfaces(SurfaceAlone) })
	}
	return all
}

// hits has a 1 for each reading that is closer to the illusory line, and a 0 for each other.
func (s sample) hits(region string) (values []float64) {
	for _, t := range s {
		for _, reading := range t.readings(region) {
			if values = append(values, 0); reading.Closer == measure.Illusory {
				values[len(values)-1] = 1
			}
		}
	}
	return values
}

// leads has each trial's share of illusory disks that are closer to the illusory line, less that of the other disks.
func (s sample) leads() (values []float64) {
	for _, pair := range s.pairsOfDisks() {
		values = append(values, (pair.First[0]-pair.Second[0])/2)
	}
	return values
}

// pairsOfDisks keeps the two disks of a region together, since they come from one picture: a trial's
// regions are exchanged whole.
func (s sample) pairsOfDisks() (strata []stats.Stratum) {
	for trial := range slices.Chunk(s, 1) {
		strata = append(strata, stats.Stratum{First: []float64{floats.Sum(trial.hits(IllusoryDisks))}, Second: []float64{floats.Sum(trial.hits(OtherDisks))}})
	}
	return strata
}

func test(ctx context.Context, comparisons []comparison, o Options) ([]Test, error) {
	tests, families := make([]Test, len(comparisons)), map[Test][]int{}
	for i, c := range comparisons {
		tests[i] = c.Test
		family := Test{Place: Place{Subject: c.Subject}, Family: c.Family, Contrast: c.Contrast, Baseline: c.Baseline}
		// Each baseline's tests are only a check on the method, and cost the real areas no power.
		if o.IsBaseline(c.Area) {
			family = Test{Place: Place{Area: path.Base(c.Area)}, Family: c.Family, Contrast: c.Contrast}
		}
		families[family] = append(families[family], i)
	}
	if err := parallel.Each(ctx, len(comparisons), func(i int) error {
		c := comparisons[i]
		// A test's deals depend on no other test, so adding a subject changes no one else's p.
		key := sha256.Sum256(fmt.Appendf(nil, "%d %q", o.Seed, []string{c.Subject, c.Area, c.Family, c.Contrast, c.Baseline}))
		tests[i].Permuted = stats.Permutation(c.strata, o.Permutations, rand.New(rand.NewChaCha8(key)))
		return nil
	}); err != nil {
		return nil, err
	}
	for _, members := range families {
		var p []float64
		for _, i := range members {
			p = append(p, tests[i].Permuted)
		}
		for k, adjusted := range stats.Holm(p) {
			tests[members[k]].Holm, tests[members[k]].Significant = adjusted, adjusted <= o.Level
		}
	}
	return tests, nil
}
