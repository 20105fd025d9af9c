package train

import (
	"context"
	"fmt"
	"iter"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// Settings are the choices of a training run.
type Settings struct {
	Epochs int `yaml:"epochs" validate:"gte=1,lte=1000000"`
	Batch  int `yaml:"batch" validate:"gte=1,lte=65536"`
	// Flip mirrors half of the pictures, and their edge labels.
	Flip      bool      `yaml:"flip"`
	Optimizer Optimizer `yaml:"optimizer"`
	Schedule  Schedule  `yaml:"schedule"`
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

// Steps trains the open session, one step for each turn of the caller's loop. An error ends it.
func (s *Session) Steps(ctx context.Context) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		var step Step
		for batch, err := range s.batches(ctx, s.LearnsEdges()) {
			if err == nil {
				step.Batch, step.Rate = batch, s.Schedule.Rate(s.Optimizer.Rate, step.Taken, s.stepsPerEpoch(), s.Epochs)
				step.Outcome, err = s.stepper.Step(ctx, batch, step.Rate)
				step.Taken++
			}
			if !yield(step, err) || err != nil {
				return
			}
		}
	}
}

// Judge chooses among the epochs.
type Judge struct {
	// Score rates the model as it stands. If it is nil, the latest epoch is the best.
	Score func(ctx context.Context) (results.Score, error)
	// Keep is given the weights of each epoch that is at least as good as all before it.
	Keep func(weights ports.Weights) error
}

// Run trains the open session through every epoch, and leaves the model with the best one's weights.
func (s *Session) Run(ctx context.Context, judge Judge, progress ports.Progress) (results.Training, error) {
	task := progress.Start("Training", s.Epochs*s.Data.Len())
	defer task.End()

	const windowsPerRun, mostPerEpoch = 200, 50
	steps := s.stepsPerEpoch()
	windows := min(max(1, windowsPerRun/s.Epochs), mostPerEpoch, steps)
	var course results.Training
	var window, epoch tally
	var best choice
	for step, err := range s.Steps(ctx) {
		if err != nil {
			return course, err
		}
		window.add(step.Batch, step.Outcome)
		epoch.add(step.Batch, step.Outcome)
		number := len(course.Epochs) + 1
		task.Status(fmt.Sprintf("epoch %d/%d, loss %.3g%s", number, s.Epochs, window.loss/float64(window.pictures), best))
		task.Advance(len(step.Classes))
		if step.Taken*windows/steps > len(course.Windows) {
			course.Windows = append(course.Windows, results.Window{Epochs: float64(step.Taken) / float64(steps), Stretch: window.take(step.Taken, step.Rate)})
		}
		if step.Taken%steps == 0 {
			task.Status(fmt.Sprintf("scoring epoch %d/%d", number, s.Epochs))
			score, err := best.consider(ctx, judge, s.Model, number)
			if err != nil {
				return course, err
			}
			course.Epochs = append(course.Epochs, results.Epoch{Epoch: number, Stretch: epoch.take(step.Taken, step.Rate), Selection: score})
		}
	}
	course.ChosenEpoch = best.epoch
	return course, s.Model.Load(best.weights.Tensors)
}

// choice is the best epoch so far.
type choice struct {
	epoch   int
	score   *results.Score
	weights ports.Weights
}

func (c choice) String() string {
	if c.score == nil {
		return ""
	}
	return fmt.Sprintf(", best %.2f%%", 100*c.score.Accuracy)
}

// consider scores an epoch and keeps it unless an earlier one was better.
func (c *choice) consider(ctx context.Context, judge Judge, m *model.Model, epoch int) (*results.Score, error) {
	var score *results.Score
	if judge.Score != nil {
		got, err := judge.Score(ctx)
		if err != nil {
			return nil, err
		}
		if score = &got; c.score != nil && score.Correct < c.score.Correct {
			return score, nil
		}
	}
	weights, err := m.Weights()
	if err != nil {
		return nil, err
	}
	for _, tensor := range weights.Tensors {
		if !tensor.Finite() {
			return nil, ports.BadInput("training diverged: the weights are not finite after epoch %d; %s", epoch, divergenceRemedy)
		}
	}
	*c = choice{epoch, score, weights}
	return score, judge.Keep(weights)
}
