package generator

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"reflect"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Loop names all that changes from one training step to the next, so that training can resume.
type Loop struct {
	// Trainers stand for the variables that their steps update, with Adam's moments.
	Trainers []*Trainer
	// State points to all the rest, such as a *rand.PCG or a running mean, as encoding/gob can store it.
	State []any
}

// Fit is the function Fit for a loop that resumes. It begins where the job was left, hands the
// state over when the host asks for it, and reports the trainers' losses.
func (l Loop) Fit(ctx context.Context, job *sdk.GeneratorJob, plan Training, form Form, step Step) error {
	if err := l.restore(ctx, job); err != nil {
		return err
	}
	deck := newDeck(job, plan, form)
	for taken := range min(plan.Steps, cmp.Or(job.MostSteps, plan.Steps)) {
		request := deck.next()
		if taken < job.Finished {
			continue
		}
		batch, err := job.Host.Examples(ctx, request)
		if err == nil && batch.StateWanted {
			err = l.handOver(ctx, job, taken)
		}
		if err != nil {
			return err
		}
		status, err := step(taken, batch)
		report := ports.GeneratorReport{Done: float64(taken+1) / float64(plan.Steps), Status: status, Steps: taken + 1, Scalars: l.takeScalars()}
		// The losses of a step that failed tell the host whether it diverged.
		if err = cmp.Or(err, job.Host.Report(ctx, report)); err != nil {
			return err
		}
	}
	return nil
}

// named tells apart what several trainers call by one name.
func (l Loop) named(trainer int, name string) string {
	if len(l.Trainers) == 1 {
		return name
	}
	return fmt.Sprintf("%d/%s", trainer+1, name)
}

func (l Loop) takeScalars() map[string]float64 {
	scalars := map[string]float64{}
	for i, t := range l.Trainers {
		for name, value := range t.scalars {
			scalars[l.named(i, name)] = value
		}
		t.scalars = nil
	}
	return scalars
}

// values are what goes into the job's LoopState.
func (l Loop) values() (values []any) {
	for _, t := range l.Trainers {
		values = append(values, &t.taken)
	}
	return append(values, l.State...)
}

func (t *Trainer) tensor(name string) ports.Tensor {
	return cmp.Or(t.variables.Tensor(name), t.state[name])
}

func (l Loop) handOver(ctx context.Context, job *sdk.GeneratorJob, steps int) error {
	for i, t := range l.Trainers {
		for name, shape := range t.changed {
			array := ports.Array{Shape: shape, Values: make([]float32, shape.Size())}
			if err := job.Compute.Download(t.tensor(name), array.Values); err != nil {
				return err
			}
			if err := job.Host.Save(ctx, l.named(i, name), array); err != nil {
				return err
			}
		}
	}
	var state bytes.Buffer
	encoder := gob.NewEncoder(&state)
	for _, value := range l.values() {
		if err := encoder.Encode(value); err != nil {
			return fmt.Errorf("the loop's state: %w", err)
		}
	}
	return job.Host.Report(ctx, ports.GeneratorReport{Steps: steps, LoopState: state.Bytes()})
}

func (l Loop) restore(ctx context.Context, job *sdk.GeneratorJob) error {
	if job.Finished == 0 {
		return nil
	}
	for i, t := range l.Trainers {
		for name := range t.changed {
			if err := fetch(ctx, job, false, l.named(i, name), t.tensor(name)); err != nil {
				return err
			}
		}
	}
	decoder := gob.NewDecoder(bytes.NewReader(job.LoopState))
	for _, value := range l.values() {
		// gob leaves out fields that are zero, and would keep their first values.
		reflect.ValueOf(value).Elem().SetZero()
		if err := decoder.Decode(value); err != nil {
			return fmt.Errorf("the loop's state: %w", err)
		}
	}
	return nil
}
