package findings

import "slices"

// Verdict says whether a family of illusions shows in a subject's area. It must pass its own contrast,
// OverOtherDisks or OverControl, and stand above each baseline. Neither is enough: noise alone lifts
// an area above a cleaner baseline, and the stimuli alone can set their two kinds of disk apart.
type Verdict struct {
	Place
	Family string `json:"family"`
	// Baselines counts those that it was tested against.
	Baselines int `json:"baselines"`
	// Guarded tells that one of those shows the stimuli. Without one, nothing is Found.
	Guarded bool `json:"guarded"`
	// WithinChance marks lines whose disks show them no more often than noise can. They are not Found.
	WithinChance bool `json:"within_chance"`
	// P is the largest of its tests' corrected p values.
	P     float64 `json:"p"`
	Found bool    `json:"found"`
}

// chanceShare of pure noise's readings are closer to the illusory line. The broken inducers of the illusory
// disks drown sooner than the others' whole ones, so noise alone gives them a lead, but only up to this share.
// The noise control does not catch that, since its errors are independent and sway a picture far less.
const chanceShare = 0.5

func (t Test) isOwn() bool { return t.Contrast == OverOtherDisks || t.Contrast == OverControl }

func (f Findings) verdicts() []Verdict {
	verdicts := []Verdict{}
	for _, own := range f.Tests {
		if !own.isOwn() || f.IsBaseline(own.Area) {
			continue
		}
		v := Verdict{Place: own.Place, Family: own.Family, P: own.Holm}
		for _, t := range f.Tests {
			if t.Baseline != "" && t.Place == v.Place && t.Family == v.Family {
				v.Baselines, v.P = v.Baselines+1, max(v.P, t.Holm)
				v.Guarded = v.Guarded || !slices.Contains(f.Blind, t.Baseline)
			}
		}
		v.WithinChance = own.Contrast == OverOtherDisks && own.First.Mean <= chanceShare
		v.Found = v.Guarded && !v.WithinChance && v.P <= f.Level
		verdicts = append(verdicts, v)
	}
	return verdicts
}
