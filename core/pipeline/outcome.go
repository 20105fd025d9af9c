package pipeline

import (
	"context"
	"encoding/json"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/resume"
)

// drawingRecord is what is kept of a subjectRun, beside its albums.
type drawingRecord struct {
	Trials   []measured
	Gallery  Gallery
	Warnings []string
}

// measured is a findings.Trial in a form that gob keeps whole.
type measured struct {
	findings.Place
	// Stimulus counts in the subject's.
	Stimulus, Number int
	// Line is JSON, since gob would take an orientation of 0 for none.
	Line            []byte
	Colour          measure.Colour
	Stretched, Grey bool
}

func (m *measured) set(t findings.Trial) (err error) {
	m.Place, m.Number, m.Colour, m.Stretched, m.Grey = t.Place, t.Number, t.Colour, t.Stretched, t.Grey
	m.Line, err = json.Marshal(t.Line)
	return err
}

// gather adds a finished subjectRun to its generator's outcome.
func (s *subjectRun) gather(outcome *Outcome) error {
	var own drawingRecord
	if err := resume.Need(s.archive, s.part(), &own); err != nil {
		return err
	}
	for _, m := range own.Trials {
		t := findings.Trial{Place: m.Place, Stimulus: *s.illusions[m.Stimulus], Number: m.Number, Colour: m.Colour, Stretched: m.Stretched, Grey: m.Grey}
		if err := json.Unmarshal(m.Line, &t.Line); err != nil {
			return err
		}
		outcome.Trials = append(outcome.Trials, t)
	}
	if own.Gallery.Columns != nil {
		outcome.Galleries = append(outcome.Galleries, own.Gallery)
	}
	s.artist.warnings = lists.AppendNew(s.artist.warnings, own.Warnings...)
	return nil
}

// analyse gathers what a generator made of every subject, and tests its pictures of illusions.
func (p *Pipeline) analyse(ctx context.Context, a *artist) (outcome Outcome, err error) {
	outcome = Outcome{Label: a.label, Plugin: a.Name, Layers: a.names}
	if outcome.Options, err = p.studio(nil).Options(ctx, p.request(a, nil)); err != nil {
		return outcome, err
	}
	for _, s := range p.subjectRuns(a) {
		if err := s.gather(&outcome); err != nil {
			return outcome, err
		}
	}
	if len(outcome.Trials) == 0 {
		return outcome, nil
	}
	found, err := findings.Analyse(ctx, outcome.Trials, findings.Options{
		Baselines: []string{string(Noise), string(Shuffled)}, Blind: []string{string(Shuffled)},
		Permutations: p.config.Tests.Permutations, Level: p.config.Tests.Level, Seed: p.config.Seed,
	})
	outcome.Findings, a.warnings = &found, append(a.warnings, found.Warnings...)
	return outcome, err
}
