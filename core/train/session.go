package train

import (
	"context"
	"iter"

	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// Settings are the choices of a training run.
type Settings struct {
	Epochs int `yaml:"epochs" validate:"gte=1,lte=1000000"`
	Batch  int `yaml:"batch" validate:"gte=1,lte=65536"`
	// Flip mirrors half of the pictures, and their edge labels.
	Flip      bool              `yaml:"flip"`
	Optimizer descent.Optimizer `yaml:"optimizer"`
	Schedule  Schedule          `yaml:"schedule"`
	// Select says how the epoch whose weights are kept is chosen.
	Select results.Selection `yaml:"select" validate:"oneof=validation test last"`
	// Validation is the share of the training pictures that results.OnValidation holds out.
	Validation float64 `yaml:"validation" validate:"gt=0,lt=1"`
}

// Session trains a model on a data set.
type Session struct {
	Settings
	Seed   uint64
	Model  *model.Model
	Losses []Loss
	Data   ports.Dataset
	// Labels may be nil if no loss reads edge labels.
	Labels *Labels
	// Parts lets Run go on after a stop, and Scalars is given its curves. Either may be nil.
	Parts   ports.Parts
	Scalars ports.Scalars

	stepper    *Stepper
	edgeLosses []string
}

// Step is one finished step. Its batch lasts until the next.
type Step struct {
	*Batch
	Outcome
	// Taken counts the steps so far, this one too.
	Taken int
	Rate  float64
}

// Open compiles the training step, and checks that the losses have what they read. It returns the
// step's device memory. The session must be closed, even after an error.
func (s *Session) Open(ctx context.Context) (bytes int64, err error) {
	s.stepper = NewStepper(s.Model, s.Losses, s.Optimizer, s.Seed)
	compiled, err := s.stepper.Compile(ctx, min(s.Batch, s.Data.Len()))
	if err != nil {
		return 0, err
	}
	// A backbone may refuse an epoch's smaller last batch, which must not wait for the epoch's end.
	if rest := s.Data.Len() % s.Batch; rest > 0 {
		if _, err := s.stepper.Compile(ctx, rest); err != nil {
			return 0, err
		}
	}
	if s.edgeLosses = compiled.EdgeLosses; s.LearnsEdges() && s.Labels == nil {
		return 0, ports.BadInput("loss %s needs edge labels: name a teacher under teacher.name, or give the loss weight 0", s.edgeLosses[0])
	}
	return compiled.Bytes(), nil
}

// Close frees what training needed, and leaves the model.
func (s *Session) Close() {
	if s.stepper != nil {
		s.stepper.Close()
	}
}

// LearnsEdges reports whether a loss of the open session reads a teacher's labels.
func (s *Session) LearnsEdges() bool { return len(s.edgeLosses) > 0 }

func (s *Session) stepsPerEpoch() int { return (s.Data.Len() + s.Batch - 1) / s.Batch }

// rate is that of a step, counted from 0.
func (s *Session) rate(step int) float64 {
	return s.Schedule.Rate(s.Optimizer.Rate, step, s.stepsPerEpoch(), s.Epochs)
}

// Steps trains the open session further, one step for each turn of the caller's loop. An error ends it.
func (s *Session) Steps(ctx context.Context) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		step := Step{Taken: s.stepper.taken}
		for batch, err := range s.batches(ctx, step.Taken, s.LearnsEdges()) {
			if err == nil {
				step.Batch, step.Rate = batch, s.rate(step.Taken)
				step.Outcome, err = s.stepper.Step(ctx, batch, step.Rate)
				step.Taken++
			}
			if !yield(step, err) || err != nil {
				return
			}
		}
	}
}
