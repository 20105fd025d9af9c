package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// divergence is a step, counted from 1, that gave something other than numbers.
type divergence struct {
	step int
	rate float64
	what string
	// lastGood counts the steps that made the last weights with a finite loss.
	lastGood int
	// epoch words where the step lies, if that is known.
	epoch string
}

func (d *divergence) Error() string {
	return fmt.Sprintf("training diverged %sat step %d, with learning rate %.3g: %s; try a lower rate or smaller loss weights", d.epoch, d.step, d.rate, d.what)
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// checkLosses names the losses that are to blame.
func checkLosses(outcome Outcome, step int, rate float64) error {
	if isFinite(outcome.Loss) {
		return nil
	}
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(outcome.Losses)) {
		if !isFinite(outcome.Losses[name]) {
			faults = append(faults, fmt.Sprintf("loss %s is %v", name, outcome.Losses[name]))
		}
	}
	what := cmp.Or(strings.Join(faults, ", "), fmt.Sprint("the weighted sum of the losses is ", outcome.Loss))
	// A step measures its loss before it changes the weights.
	return ports.BadInput("%w", &divergence{step: step, rate: rate, what: what, lastGood: step - 2})
}

// explain adds the epoch to a divergence, and has the judge keep the last good weights.
func (s *Session) explain(ctx context.Context, d *divergence, judge Judge, progress ports.Progress) error {
	d.epoch = fmt.Sprintf("in epoch %d, ", (d.step-1)/s.stepsPerEpoch()+1)
	if d.lastGood < 0 {
		return ports.BadInput("%w\nNo weight had changed yet, so look at the plugins first: percept plugins test backbone/%s", d, s.Model.Spec().Backbone)
	}
	if judge.KeepLastGood == nil || d.lastGood < 1 {
		return ports.BadInput("%w", d)
	}
	var path string
	weights, err := s.replay(ctx, d.lastGood, progress)
	if err == nil {
		path, err = judge.KeepLastGood(weights)
	}
	if err != nil {
		return ports.BadInput("%w\nThe last good weights could not be kept: %w", d, err)
	}
	return ports.BadInput("%w\nThe last good weights, from after step %d, are in %q.", d, s.stepper.taken, path)
}

// replay gives the weights after so many steps, or at the last save if that is later. The steps since that
// save are taken again, which costs a run that does not diverge nothing.
func (s *Session) replay(ctx context.Context, steps int, progress ports.Progress) (ports.Weights, error) {
	_, found, err := s.restore()
	if err == nil && !found {
		err = errors.Join(s.Model.Initialise(s.Seed), s.stepper.reset())
	}
	if err != nil {
		return ports.Weights{}, err
	}
	if left := steps - s.stepper.taken; left > 0 {
		task := ports.Counting(progress, "steps").Start("Recovering the last good weights", left)
		defer task.End()
		for step, err := range s.Steps(ctx) {
			if err != nil {
				return ports.Weights{}, err
			}
			if task.Advance(1); step.Taken == steps {
				break
			}
		}
	}
	weights, err := s.Model.Weights()
	if err == nil && !allFinite(weights) {
		err = errNotFinite
	}
	return weights, err
}

func allFinite(weights ports.Weights) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(weights.Tensors)), func(tensor ports.Array) bool { return !tensor.Finite() })
}
