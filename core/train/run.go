package train

import (
	"context"
	"errors"
	"fmt"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Judge chooses among the epochs.
type Judge struct {
	// Score rates the model as it stands. If it is nil, the latest epoch is the best.
	Score func(ctx context.Context) (results.Score, error)
	// Keep is given the weights of each epoch that is at least as good as all before it.
	Keep func(weights ports.Weights) error
	// KeepLastGood is given the weights from before training diverged. It may be nil.
	KeepLastGood func(weights ports.Weights) (path string, err error)
}

// Run trains the open session through every epoch, from its last save if it has one, and leaves the
// model with the best epoch's weights. If it has to stop, it saves what it can.
func (s *Session) Run(ctx context.Context, judge Judge, progress ports.Progress) (results.Training, error) {
	at, _, err := s.restore()
	if err != nil {
		return results.Training{}, err
	}
	if s.isOver(at) {
		return at.Course, s.Model.Load(at.Best.tensors)
	}
	r := runner{Session: s, standing: at, judge: judge}
	err = r.train(ctx, progress)
	if diverged, ok := errors.AsType[*divergence](err); ok {
		return r.Course, s.explain(ctx, diverged, judge, progress)
	}
	if err == nil {
		return r.Course, r.finish()
	}
	if r.isUnsaved && !s.stepper.isTorn {
		// What stopped training, such as a full disk, may stop this too. The last save then stands.
		_ = s.save(r.standing)
	}
	return r.Course, err
}

// runner is one process's share of the training.
type runner struct {
	*Session
	standing
	judge Judge
	// hasKept is set once this process has handed the judge weights.
	hasKept, isUnsaved bool
}

func (r *runner) train(ctx context.Context, progress ports.Progress) error {
	steps := r.stepsPerEpoch()
	task := progress.Start("Training", (r.Epochs-r.Taken/steps)*r.Data.Len()-r.Taken%steps*r.Batch)
	defer task.End()
	if err := r.endEpoch(ctx, task); err != nil {
		return err
	}
	for step, err := range r.Steps(ctx) {
		if err != nil {
			return err
		}
		if err := r.count(step, task); err != nil {
			return err
		}
		if err := r.endEpoch(ctx, task); err != nil {
			return err
		}
		if !r.isOver(r.standing) && resume.Due(r.Parts) {
			r.isUnsaved = false
			if err := r.save(r.standing); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *runner) count(step Step, task ports.Task) error {
	const windowsPerRun, mostPerEpoch = 200, 50
	steps := r.stepsPerEpoch()
	windows := min(max(1, windowsPerRun/r.Epochs), mostPerEpoch, steps)
	r.Taken, r.isUnsaved = step.Taken, true
	r.Window.add(step.Batch, step.Outcome)
	r.Epoch.add(step.Batch, step.Outcome)
	task.Status(fmt.Sprintf("epoch %d/%d, loss %.3g%s", len(r.Course.Epochs)+1, r.Epochs, r.Window.Loss/float64(r.Window.Pictures), r.Best))
	task.Advance(len(step.Classes))
	if step.Taken*windows/steps <= len(r.Course.Windows) {
		return nil
	}
	stretch := r.Window.take(step.Taken, step.Rate)
	r.Course.Windows = append(r.Course.Windows, results.Window{Epochs: float64(step.Taken) / float64(steps), Stretch: stretch})
	values := map[string]float64{"loss": stretch.Loss, "accuracy": stretch.Accuracy, "rate": stretch.Rate}
	for name, loss := range stretch.Losses {
		values[lossOutput(name)] = loss
	}
	return r.plot("train", values)
}

// plot leaves a point that it could not store to the next process, which goes on from an earlier save.
func (r *runner) plot(series string, values map[string]float64) error {
	if r.Scalars == nil {
		return nil
	}
	err := r.Scalars.AddScalars(series, r.Taken, values)
	r.isUnsaved = r.isUnsaved && err == nil
	return err
}

// endEpoch does nothing unless an epoch has had all its steps and has not been judged.
func (r *runner) endEpoch(ctx context.Context, task ports.Task) error {
	number := len(r.Course.Epochs) + 1
	if r.Taken < number*r.stepsPerEpoch() {
		return nil
	}
	task.Status(fmt.Sprintf("scoring epoch %d/%d", number, r.Epochs))
	score, err := r.consider(ctx, number)
	if err != nil {
		return err
	}
	r.isUnsaved = true
	if score != nil {
		if err := r.plot(string(r.Select), map[string]float64{"accuracy": score.Accuracy}); err != nil {
			return err
		}
	}
	r.Course.Epochs = append(r.Course.Epochs, results.Epoch{Epoch: number, Stretch: r.Epoch.take(r.Taken, r.rate(r.Taken-1)), Selection: score})
	return nil
}

// consider scores an epoch and keeps it unless an earlier one was better.
func (r *runner) consider(ctx context.Context, epoch int) (*results.Score, error) {
	weights, err := r.Model.Weights()
	if err != nil {
		return nil, err
	}
	if !allFinite(weights) {
		return nil, &divergence{step: r.Taken, lastGood: r.Taken - 1, rate: r.rate(r.Taken - 1), what: "it left weights that are not finite"}
	}
	var score *results.Score
	if r.judge.Score != nil {
		got, err := r.judge.Score(ctx)
		if err != nil {
			return nil, fmt.Errorf("after epoch %d, step %d: %w", epoch, r.Taken, err)
		}
		if score = &got; r.Best.Score != nil && score.Correct < r.Best.Score.Correct {
			return score, nil
		}
	}
	if err := r.judge.Keep(weights); err != nil {
		return nil, err
	}
	r.Best, r.hasKept = choice{epoch, score, weights.Tensors}, true
	return score, nil
}

func (r *runner) finish() error {
	r.Course.ChosenEpoch = r.Best.Epoch
	if err := r.Model.Load(r.Best.tensors); err != nil {
		return err
	}
	// An earlier process may have kept a later epoch after its last save, which another device scores lower.
	if !r.hasKept {
		weights, err := r.Model.Weights()
		if err != nil {
			return err
		}
		if err := r.judge.Keep(weights); err != nil {
			return err
		}
	}
	return r.save(r.standing)
}

func (c choice) String() string {
	if c.Score == nil {
		return ""
	}
	return fmt.Sprintf(", best %.2f%%", 100*c.Score.Accuracy)
}
