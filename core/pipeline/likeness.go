package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/likeness"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// comparison sets reconstructions beside their stimuli. Its generators still lack their weights.
type comparison struct {
	plan       *likeness.Plan
	generators []*likeness.Generator
}

func (c Config) checkLikeness() error {
	given, parts := c.Likeness, slices.Concat(c.decoding().Training, c.decoding().Test)
	switch {
	case !given.Wanted() && fmt.Sprint(given) != fmt.Sprint(likeness.Defaults()):
		return ports.BadInput("likeness needs candidates, such as [{generator: gan}]")
	case given.Wanted() && c.Stimuli == "" && slices.ContainsFunc(parts, func(p study.Part) bool { return p.Images == "" }):
		return ports.BadInput("likeness needs the stimuli as pictures: give images in every part, or stimuli")
	case given.Published != (likeness.Published{}) && (given.Published.Name == "" || len(c.Test) == 0):
		return ports.BadInput("likeness.published needs a name, and test data to which the figure applies")
	}
	return nil
}

func (l Lab) planComparison(ctx context.Context, c Config) (own comparison, err error) {
	if !c.Likeness.Wanted() {
		return own, nil
	}
	for _, label := range c.labels() {
		g := c.Generators[label]
		own.generators = append(own.generators, &likeness.Generator{Label: label, Request: reconstruct.Request{Generator: g.Name, Options: g.Options, Rescaling: c.Rescale.Method}})
	}
	if own.plan, err = c.Likeness.Plan(ctx, l.Plugins, c.Decoder, own.generators); err != nil {
		return own, fmt.Errorf("likeness: %w", err)
	}
	return own, nil
}

// warnOfForeignWeights names those whose training pictures this run did not see to.
func (p *Pipeline) warnOfForeignWeights() {
	const doubt = "%s was not trained in this run. If it has learnt the stimuli, its likeness to them is flattered."
	if weights := p.config.Network.Weights; weights != "" && weights != study.RandomWeights {
		p.found.Warnings = append(p.found.Warnings, fmt.Sprintf(doubt, "The network"))
	}
	for _, a := range p.generators {
		if a.Checkpoint != "" {
			p.found.Warnings = append(p.found.Warnings, fmt.Sprintf(doubt, "Generator "+a.label))
		}
	}
}

// compare needs the generators' weights.
func (p *Pipeline) compare(ctx context.Context) error {
	own, err := p.lab.planComparison(ctx, p.config)
	if err != nil || own.plan == nil {
		return err
	}
	var layers [][]int
	for i, a := range p.generators {
		g := own.generators[i]
		g.Request, layers = p.request(a, make([]ports.Features, len(a.layers))), append(layers, a.layers)
		g.Deviations = map[string]float64{}
		maps.Copy(g.Deviations, a.weights.Deviations)
		maps.Copy(g.Deviations, a.deviations)
	}
	for _, subject := range p.subjects {
		if !p.lab.Share.Has(likenessPart(subject.Subject)) {
			continue
		}
		if err := p.compareSubject(ctx, own.plan, subject, lists.Distinct(layers...)); err != nil {
			return fmt.Errorf("likeness of subject %s: %w", subject.Subject, err)
		}
	}
	return nil
}

func (p *Pipeline) compareSubject(ctx context.Context, plan *likeness.Plan, subject study.Outputs, layers []int) error {
	pool, err := subject.Pool(ctx, layers)
	if err != nil {
		return err
	}
	data := likeness.Data{Subject: subject.Subject, Brain: pool.Brain, Trials: pool.Trials, Features: pool.Features, Pictures: make([]picture.Picture, len(pool.Stimuli))}
	for i, shown := range pool.Stimuli {
		read := p.reader(shown)
		if read == nil {
			return ports.BadInput("there is no picture of the stimulus %q", cmp.Or(shown.Stored, shown.Label))
		}
		if data.Pictures[i], err = read(); err != nil {
			return err
		}
	}
	for i, area := range p.config.decoding().Areas {
		data.Area, data.Voxels, data.Parts = area.Name, pool.Areas[i], resume.Under(p.archive, likenessPart(subject.Subject), area.Name)
		found, err := plan.Compare(ctx, p.studio(p.lab.Progress), data, p.config.Seed)
		if err != nil {
			return err
		}
		p.found.Likeness = append(p.found.Likeness, found...)
	}
	return resume.Store(p.archive, likenessPart(subject.Subject), true)
}
