// Package findings turns measured reconstructions into the quantities and tests of Figures 3 and 4
// of Cheng et al. 2023.
package findings

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Version is that of the JSON form of Findings.
const Version = 1

// Place is where reconstructions come from. The subject is empty for all subjects pooled, and for
// a trial that is no one's, such as one from a stimulus's true features.
type Place struct {
	Subject string `json:"subject"`
	Area    string `json:"area"`
}

// Trial is one reconstruction.
type Trial struct {
	Place
	Stimulus illusion.Stimulus
	Number   int
	// File is empty if the picture has none.
	File string
	// Measure fills in one of Line and Colour.
	Line      measure.Line
	Colour    measure.Colour
	Stretched bool
	Grey      bool
}

// Measure takes the measure that suits the trial's stimulus.
func (t *Trial) Measure(p picture.Picture) {
	t.Stretched, t.Grey = p.Width != p.Height, p.Channels == 1
	if t.Stimulus.Family == illusion.Lines {
		t.Line = measure.LineOf(p, t.Stimulus.Geometry)
	} else {
		t.Colour = measure.ColourOf(p, t.Stimulus)
	}
}

// Options are those of the tests.
type Options struct {
	// Baselines name the areas that hold no illusion by construction, such as stimulus features with noise.
	// A baseline that serves one area alone is at the area that OwnBaseline names.
	Baselines []string `json:"baselines"`
	// Blind names those of the baselines that know nothing of the stimulus, such as shuffled labels.
	Blind        []string `json:"blind,omitempty"`
	Permutations int      `json:"permutations"`
	Seed         uint64   `json:"seed"`
	Level        float64  `json:"level"`
}

// OwnBaseline names the area that stands for a baseline wherever another area is set against it.
func OwnBaseline(area, baseline string) string { return area + "/" + baseline }

// IsBaseline reports whether an area is a baseline, of all areas or of one.
func (o Options) IsBaseline(area string) bool { return slices.Contains(o.Baselines, path.Base(area)) }

// DefaultOptions has no baseline.
func DefaultOptions() Options { return Options{Permutations: 9999, Level: 0.05} }

// Check reports values that are out of range.
func (o Options) Check() error {
	const most = 10_000_000
	switch {
	case o.Permutations < 1 || o.Permutations > most:
		return ports.BadInput("the number of permutations must be from 1 to %d, not %d", most, o.Permutations)
	case !(o.Level > 0 && o.Level < 1):
		return ports.BadInput("the significance level must be above 0 and below 1, not %g", o.Level)
	}
	return nil
}

// Findings are in a fixed order, whatever that of the trials: by area, then pooled and by subject.
type Findings struct {
	Version int `json:"version"`
	Options
	Trials   int      `json:"trials"`
	Subjects []string `json:"subjects"`
	// Areas has the paper's areas in its order, and then any others.
	Areas        []string      `json:"areas"`
	Proportions  []Proportion  `json:"proportions"`
	Coefficients []Coefficient `json:"coefficients"`
	Tests        []Test        `json:"tests"`
	Verdicts     []Verdict     `json:"verdicts"`
	Warnings     []string      `json:"warnings"`
}

// Analyse summarises measured trials for each area, pooled and by subject, and tests each subject.
func Analyse(ctx context.Context, trials []Trial, options Options) (Findings, error) {
	if err := options.Check(); err != nil {
		return Findings{}, err
	}
	options.Baselines = append([]string{}, lists.Distinct(options.Baselines)...)
	f := Findings{Version: Version, Options: options, Trials: len(trials), Subjects: []string{}, Areas: []string{}, Proportions: []Proportion{}, Coefficients: []Coefficient{}}
	at := map[Place]sample{}
	for i := range trials {
		t := &trials[i]
		at[Place{Area: t.Area}] = append(at[Place{Area: t.Area}], t)
		if t.Subject != "" {
			at[t.Place] = append(at[t.Place], t)
		}
	}
	for place, s := range at {
		slices.SortStableFunc(s, func(a, b *Trial) int {
			return cmp.Or(cmp.Compare(a.Stimulus.Name, b.Stimulus.Name), cmp.Compare(a.Subject, b.Subject), a.Number-b.Number)
		})
		if place.Subject == "" {
			f.Areas = append(f.Areas, place.Area)
		} else {
			f.Subjects = lists.AppendNew(f.Subjects, place.Subject)
		}
	}
	// The shorter name first puts S2 before S10.
	slices.SortFunc(f.Subjects, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	slices.SortFunc(f.Areas, func(a, b string) int { return cmp.Or(areaRank(a)-areaRank(b), cmp.Compare(a, b)) })

	var comparisons []comparison
	for _, area := range f.Areas {
		for _, subject := range slices.Concat([]string{""}, f.Subjects) {
			place := Place{subject, area}
			f.Proportions = append(f.Proportions, proportions(place, at[place])...)
			f.Coefficients = append(f.Coefficients, coefficients(place, at[place])...)
			if subject != "" {
				comparisons = append(comparisons, compare(place, at, options)...)
			}
		}
	}
	var err error
	f.Tests, err = test(ctx, comparisons, options)
	f.Verdicts = f.verdicts()
	f.Warnings = f.warnings(trials)
	return f, err
}

func areaRank(area string) int {
	order := []string{"VC", "V1", "V2", "V3", "V4", "LOC", "FFA", "PPA"}
	if rank := slices.Index(order, strings.ToUpper(area)); rank >= 0 {
		return rank
	}
	return len(order)
}

// sample holds trials in the order of their stimuli's names.
type sample []*Trial

func (s sample) where(keep func(illusion.Stimulus) bool) sample {
	return slices.DeleteFunc(slices.Clone(s), func(t *Trial) bool { return !keep(t.Stimulus) })
}

func (s sample) of(family, role string) sample {
	return s.where(func(s illusion.Stimulus) bool { return s.Family == family && s.Role == role })
}

func (s sample) in(configuration string) sample {
	return s.where(func(s illusion.Stimulus) bool { return s.Configuration == configuration })
}

func (s sample) withInducers(count int) sample {
	return s.where(func(s illusion.Stimulus) bool { return s.Geometry != nil && s.Inducers == count })
}

func (s sample) configurations() (names []string) {
	for _, t := range s {
		names = lists.AppendNew(names, t.Stimulus.Configuration)
	}
	return names
}
