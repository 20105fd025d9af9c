package reconstruct

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// StateKey is that of the state among a lesson's Parts.
const StateKey = "state"

// stateHead is a training's state, but for its tensors.
type stateHead struct {
	Steps    int
	Loop     []byte
	Status   string
	Warnings []Warning
}

// Diverged is the error of a training whose loss or weights ceased to be finite.
type Diverged struct {
	error
	// LastGood has the weights after so many Steps.
	LastGood ports.TrainedGenerator
	Steps    int
}

func (d Diverged) Unwrap() error { return d.error }

// KeptIn says where LastGood is, or why it could not be saved there.
func (d Diverged) KeptIn(path string, unsaved error) error {
	if unsaved != nil {
		return errors.Join(d.error, unsaved)
	}
	return fmt.Errorf("%w\nThe last good weights, those after step %d, are in %q", d.error, d.Steps, path)
}

// restore sets the job to go on from the stored state, or to begin if there is none.
func (t *teaching) restore() error {
	var head stateHead
	tensors := model.InMemory{}
	if parts := t.lesson.Parts; parts != nil {
		if _, err := parts.Load(StateKey, func(in io.Reader) error {
			if err := resume.ReadHead(in, &head); err != nil {
				return err
			}
			return resume.ReadArrays(in, func(name string, array ports.Array) error { tensors[name] = array; return nil })
		}); err != nil {
			return err
		}
	}
	t.job.Finished, t.job.LoopState, t.job.Weights.Shapes = head.Steps, head.Loop, tensors.Shapes()
	t.weights, t.saved, t.status, t.goodSteps = tensors, model.InMemory{}, head.Status, head.Steps
	t.warn(head.Warnings...)
	return nil
}

// attempt runs the generator from the stored state. After a signal, one that can resume is let
// finish its step and hand its state over.
func (t *teaching) attempt(ctx context.Context, generator ports.Generator) error {
	if err := t.restore(); err != nil {
		return err
	}
	working, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	t.interruption = ctx.Err
	t.resumes.Store(false)
	defer context.AfterFunc(ctx, func() {
		if !t.resumes.Load() {
			cancel()
		}
	})()
	if err := generator.Train(working, t.job, t); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if len(t.saved) == 0 {
		return fmt.Errorf("generator %s saved no weights", t.lesson.Generator)
	}
	if name := notFinite(t.saved); name != "" {
		t.diverged = true
		return ports.BadInput("training diverged: the weight %q holds NaN or infinity at the end; try a lower rate", name)
	}
	return nil
}

// lastGood trains again, from the stored state to the last weights that had a finite loss. Only the
// generator can make those into weights that it draws with.
func (t *teaching) lastGood(ctx context.Context, generator ports.Generator, failure error, described ports.TrainedGenerator) error {
	steps := t.goodSteps
	if !t.diverged || steps == 0 {
		return failure
	}
	t.job.MostSteps = steps
	if err := t.attempt(ctx, generator); err != nil {
		return errors.Join(failure, fmt.Errorf("the last good weights could not be kept: %w", err))
	}
	described.Tensors = t.saved
	return Diverged{failure, described, steps}
}

func notFinite(tensors model.InMemory) (name string) {
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		if !tensors[name].Finite() {
			return name
		}
	}
	return ""
}

func (t *teaching) wantsState() bool {
	return t.resumes.Load() && (t.interruption() != nil || t.job.MostSteps == 0 && resume.Due(t.lesson.Parts))
}

func (t *teaching) Report(ctx context.Context, report ports.GeneratorReport) error {
	switch {
	case report.LoopState != nil:
		return cmp.Or(t.keep(report), t.interruption())
	case report.Steps > 0:
		if err := t.stepped(report); err != nil {
			return err
		}
	case t.lesson.isRehearsal && report.Done > 0:
		return errCannotStop
	}
	return t.host.Report(ctx, report)
}

func (t *teaching) stepped(report ports.GeneratorReport) error {
	// The generator has taken the stored tensors.
	t.weights, t.job.Weights.Shapes = nil, nil
	t.resumes.Store(true)
	t.diverged = slices.ContainsFunc(slices.Collect(maps.Values(report.Scalars)), func(value float64) bool { return math.IsNaN(value - value) })
	if !t.diverged {
		t.goodSteps = max(t.goodSteps, report.Steps-1)
	}
	if t.lesson.Scalars == nil || t.job.MostSteps > 0 {
		return nil
	}
	return t.lesson.Scalars.AddScalars(t.lesson.Series, report.Steps, report.Scalars)
}

// keep never puts a state that has diverged in the place of a good one.
func (t *teaching) keep(report ports.GeneratorReport) error {
	tensors := t.saved
	if t.saved = (model.InMemory{}); t.lesson.Parts == nil || notFinite(tensors) != "" {
		return nil
	}
	t.goodSteps = report.Steps
	return t.lesson.Parts.Store(StateKey, func(out io.Writer) error {
		if err := resume.WriteHead(out, stateHead{report.Steps, report.LoopState, t.status, t.warnings}); err != nil {
			return err
		}
		return resume.WriteArrays(out, slices.Sorted(maps.Keys(tensors)), tensors.Tensor)
	})
}
