package experiment

import (
	"context"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// Archive stores what a run makes, as it appears.
type Archive interface {
	// SaveConfig is given the config with every default filled in, before training.
	SaveConfig(config Config) error
	// SaveWeights replaces the best weights so far.
	SaveWeights(weights ports.Weights) error
	SaveResults(run results.Run) error
}

// Run trains a model, scores the best epoch and stores the outcome.
func (l Lab) Run(ctx context.Context, config Config, open Opener, archive Archive) (results.Run, error) {
	s, err := l.prepare(ctx, config, open)
	if err != nil {
		return results.Run{}, err
	}
	defer s.close()
	if err := archive.SaveConfig(s.config); err != nil {
		return results.Run{}, err
	}
	run := results.Run{
		Version: results.Version, Kind: config.Kind, Name: config.Name, Seed: config.Seed,
		Model: s.describeModel(), Data: s.counts(), Notes: s.notes,
	}

	judge := train.Judge{Keep: archive.SaveWeights}
	if s.selection != nil {
		judge.Score = func(ctx context.Context) (results.Score, error) {
			return benchmark.Clean(ctx, s.observer, s.selection, func(int) {})
		}
	}
	if run.Training, err = s.session.Run(ctx, judge, l.Progress); err != nil {
		return results.Run{}, err
	}
	run.Training.Recipe, run.Training.ChosenOn = s.recipe().training(), config.Training.Select
	run.Training.LossWeights = config.LossWeights()
	s.session.Close()

	evaluation, err := l.Evaluate(ctx, s.observer, s.exam)
	if err != nil {
		return results.Run{}, err
	}
	run.Clean, run.Gratings, run.Warnings = evaluation.Score, evaluation.Gratings, append(selectionWarnings(config), evaluation.Warnings...)
	run.Confusion, run.Predictions = evaluation.Confusion, evaluation.Predictions
	paper.Attach(&run)
	// An edge output that no loss has trained shows nothing.
	withEdges := s.model.Has(ports.OutputEdges) && s.session.LearnsEdges()
	if run.Samples, err = benchmark.Samples(ctx, s.observer, s.test, run.Gratings, evaluation.Stimuli, withEdges); err != nil {
		return results.Run{}, err
	}
	return run, archive.SaveResults(run)
}
