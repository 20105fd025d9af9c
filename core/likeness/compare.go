package likeness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Data is one area of one subject's brain, with what was shown.
type Data struct {
	Subject, Area string
	Brain         ports.Brain
	Voxels        []int
	Trials        []Trial
	// Pictures has each stimulus, and Features each layer's [stimuli, shape...].
	Pictures []picture.Picture
	Features map[string]ports.Array
	// Parts keep the folds that are finished, and may be nil.
	Parts ports.Parts
}

// Trial is one row of the brain.
type Trial struct {
	// Name is its stimulus's label.
	Name          string
	Row, Stimulus int
	// Class may be empty.
	Class  string
	IsTest bool
}

// contest is the work on one Data.
type contest struct {
	*Plan
	Data
	studio  reconstruct.Studio
	plugin  ports.Decoder
	seed    uint64
	task    ports.Task
	canvas  canvas
	targets map[string]ports.Array
	// deviations are those of each layer in the training stimuli of the outer fold at hand.
	deviations map[string]float64
}

// Compare cross-validates all the trials. If some are test trials, it also scores those by themselves.
func (p *Plan) Compare(ctx context.Context, studio reconstruct.Studio, data Data, seed uint64) (found []Comparison, err error) {
	c := &contest{Plan: p, Data: data, seed: seed, studio: reconstruct.Studio{Plugins: studio.Plugins, Progress: ports.Silent{}}}
	if c.plugin, err = studio.Plugins.Decoder(ctx, p.decoder); err != nil {
		return nil, err
	}
	if c.canvas, err = newCanvas(data.Pictures, p.config.Size); err != nil {
		return nil, err
	}
	c.targets = map[string]ports.Array{pixelLayer: c.canvas.levels(data.Pictures)}
	for name, features := range data.Features {
		c.targets[name] = ports.Array{Shape: []int{len(data.Pictures), len(features.Values) / len(data.Pictures)}, Values: features.Values}
	}
	outer, err := c.deal(lists.Sequence(len(data.Trials)), p.config.Folds)
	if err != nil {
		return nil, err
	}
	designs, folds := []Design{CrossValidated}, [][]crossval.Fold{outer}
	if own := c.ownDivision(); len(own.Test) > 0 {
		designs, folds = append(designs, HeldOut), append(folds, []crossval.Fold{own})
	}
	c.task = ports.Counting(studio.Progress, "settings").Start("Choosing for "+data.Subject+" "+data.Area, len(slices.Concat(folds...))*len(p.candidates))
	defer c.task.End()
	for i, design := range designs {
		comparison, err := c.compare(ctx, design, folds[i])
		if err != nil {
			return nil, err
		}
		found = append(found, comparison)
	}
	return found, nil
}

func (c *contest) ownDivision() (fold crossval.Fold) {
	for i, trial := range c.Trials {
		if trial.IsTest {
			fold.Test = append(fold.Test, i)
		} else {
			fold.Training = append(fold.Training, i)
		}
	}
	return fold
}

// deal keeps a stimulus's trials in one fold.
func (c *contest) deal(trials []int, count int) ([]crossval.Fold, error) {
	folds, err := crossval.Folds(c.stimuli(trials), count, c.seed)
	for i, fold := range folds {
		folds[i] = crossval.Fold{Training: lists.Pick(trials, fold.Training), Test: lists.Pick(trials, fold.Test)}
	}
	return folds, err
}

func field[T any](c *contest, trials []int, of func(Trial) T) []T {
	values := make([]T, len(trials))
	for i, trial := range trials {
		values[i] = of(c.Trials[trial])
	}
	return values
}

func (c *contest) stimuli(trials []int) []int {
	return field(c, trials, func(t Trial) int { return t.Stimulus })
}

func (c *contest) rows(trials []int) []int {
	return field(c, trials, func(t Trial) int { return t.Row })
}

// keys decide what is random in each trial's pictures, so that all candidates get the same.
func (c *contest) keys(trials []int) []string {
	return field(c, trials, func(t Trial) string { return fmt.Sprint("row ", t.Row) })
}

func (c *contest) names(trials []int) []string {
	return field(c, trials, func(t Trial) string { return t.Name })
}

// tested is what is kept of an outer fold's test trials.
type tested struct {
	Pictures map[Entrant]ports.Array
	Warnings []string
}

func (c *contest) compare(ctx context.Context, design Design, folds []crossval.Fold) (Comparison, error) {
	found := Comparison{Subject: c.Subject, Area: c.Area, Design: design, Folds: len(folds), InnerFolds: c.config.InnerFolds, Warnings: []string{}}
	if design == HeldOut && c.config.Published.Name != "" {
		found.Published = &c.config.Published
	}
	made := map[Entrant]map[int][]float32{}
	for number, fold := range folds {
		if err := c.findDeviations(ctx, fold.Training); err != nil {
			return found, err
		}
		parts := resume.Under(c.Parts, string(design), strconv.Itoa(number))
		correlations, err := c.tryAll(ctx, fold.Training, parts)
		if err != nil {
			return found, err
		}
		tried, winners := c.choose(correlations)
		for _, try := range tried {
			try.Fold = number + 1
			found.Tried = append(found.Tried, try)
		}
		tested, err := resume.Part(parts, "test", func() (own tested, err error) {
			own.Pictures, own.Warnings, err = c.test(ctx, fold, uint64(number), winners)
			return own, err
		})
		if err != nil {
			return found, err
		}
		found.Warnings = append(found.Warnings, tested.Warnings...)
		for entrant, levels := range tested.Pictures {
			if made[entrant] == nil {
				made[entrant] = map[int][]float32{}
			}
			for i, trial := range fold.Test {
				made[entrant][trial] = levels.Row(i)
			}
		}
	}
	found.Warnings = append(found.Warnings, rivalAtEdge(found.Tried)...)
	return found, c.score(&found, made)
}

// tryAll sees only the given trials, and gives each candidate's correlation in their inner folds.
func (c *contest) tryAll(ctx context.Context, trials []int, parts ports.Parts) (correlations []float64, err error) {
	const key = "tried"
	if _, err := resume.Load(parts, key, &correlations); err != nil {
		return nil, err
	}
	if c.task.Advance(len(correlations)); len(correlations) == len(c.candidates) {
		return correlations, nil
	}
	folds, err := c.deal(trials, c.config.InnerFolds)
	if err != nil {
		return nil, fmt.Errorf("inner folds: %w", err)
	}
	var heldOut []int
	decoded := predictions{}
	for _, fold := range folds {
		if err := c.decode(ctx, fold, nil, c.candidates, decoded); err != nil {
			return nil, err
		}
		heldOut = append(heldOut, fold.Test...)
	}
	for _, one := range c.candidates[len(correlations):] {
		levels, _, err := c.draw(ctx, one, one.Rescale, heldOut, decoded.of(one))
		if err != nil {
			return nil, errors.Join(err, resume.Store(parts, key, correlations))
		}
		if correlations = append(correlations, c.meanCorrelation(levels, heldOut)); resume.Due(parts) || len(correlations) == len(c.candidates) {
			if err := resume.Store(parts, key, correlations); err != nil {
				return nil, err
			}
		}
		c.task.Advance(1)
	}
	return correlations, nil
}

// choose gives each route's best candidate, the first of equally good ones.
func (c *contest) choose(correlations []float64) (tried []Try, winners map[Route]candidate) {
	best, winners := map[Route]int{}, map[Route]candidate{}
	for i, one := range c.candidates {
		tried = append(tried, Try{Route: one.route, Setting: one.Setting, Correlation: correlations[i]})
		routes := []Route{one.route, Chosen}
		if one.route == Pixels {
			routes = routes[:1]
		}
		for _, route := range routes {
			if leader, has := best[route]; !has || tried[i].Correlation > tried[leader].Correlation {
				best[route], winners[route] = i, one
			}
		}
	}
	for _, i := range best {
		tried[i].Best = true
	}
	tried[best[Chosen]].Chosen = true
	return tried, winners
}

// rivalAtEdge doubts a win over pixels that a wider grid might have decoded better.
func rivalAtEdge(tried []Try) (warnings []string) {
	var choice crossval.Choice
	pixels := slices.DeleteFunc(slices.Clone(tried), func(t Try) bool { return t.Route != Pixels })
	for _, try := range pixels {
		choice.Candidates = append(choice.Candidates, crossval.Candidate{Options: try.Decoder})
	}
	for _, try := range pixels {
		choice.Chosen = try.Decoder
		for _, edge := range choice.AtEdge() {
			if sentence := "The pixels did best with " + edge + ", at the edge of the grid: a wider one may make them a stronger rival."; try.Best && !slices.Contains(warnings, sentence) {
				warnings = append(warnings, sentence)
			}
		}
	}
	return warnings
}
