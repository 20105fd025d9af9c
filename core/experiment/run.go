package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// Archive stores what a run makes, as it appears, and what a stopped run needs to go on.
type Archive interface {
	// Begin is given the Config with every default filled in, and refuses it if it has begun another.
	Begin(resolved any) error
	ports.Ledger
	PinPlugins(used []ports.PluginRecord) error
	ports.Parts
	ports.Scalars
	ports.Room
	// SaveWeights replaces the best weights so far.
	SaveWeights(weights ports.Weights) error
	// SaveLastGood stores the weights from before training diverged.
	SaveLastGood(weights ports.Weights) (path string, err error)
	SaveResults(run results.Run) error
	// Finished reports whether an earlier process saved the results, which Results then reads.
	Finished() bool
	Results() (results.Run, error)
}

// evaluationParts is the group of the saved responses.
const evaluationParts = "evaluation"

// Run trains a model unless the config has weights, scores it and stores the outcome. It does only
// what the archive lacks.
func (l Lab) Run(ctx context.Context, config Config, from Sources, archive Archive) (results.Run, error) {
	begin := func(_ context.Context, s *setup) error { return archive.Begin(s.config) }
	steps := []step{l.openBeside(from), begin, l.readPictures, l.pin(from, archive)}
	if !archive.Finished() {
		afford := func(_ context.Context, s *setup) error {
			return archive.Afford(ofMachine(s.needs(), l.Compute.Device()))
		}
		steps = append(steps, afford, l.prepareLabels, initialise)
	}
	s, err := l.prepare(ctx, config, from, steps...)
	if err != nil {
		return results.Run{}, err
	}
	defer s.close()
	if archive.Finished() {
		return archive.Results()
	}
	run := s.describeRun()
	if config.Trains() {
		if run.Training, err = l.train(ctx, s, archive); err != nil {
			return results.Run{}, err
		}
	}
	l.parts = resume.Under(archive, evaluationParts)
	if err := l.score(ctx, s, &run); err != nil {
		return results.Run{}, err
	}
	if err := l.scoreBeside(ctx, s, &run); err != nil {
		return results.Run{}, err
	}
	if err := plotScores(archive, run); err != nil {
		return results.Run{}, err
	}
	return run, archive.SaveResults(run)
}

// Verify refuses a finished run whose pictures, weights or plugins have changed since. It compiles no training step.
func (l Lab) Verify(ctx context.Context, config Config, from Sources, archive Archive) error {
	s, err := l.outline(ctx, config, from, l.openBeside(from), l.readPictures, l.pin(from, archive))
	if err == nil {
		s.close()
	}
	return err
}

// plotScores puts the final scores at the step whose weights they are of.
func plotScores(scalars ports.Scalars, run results.Run) error {
	step, values := 0, map[string]float64{"accuracy": run.Clean.Accuracy}
	if chosen := run.Training.ChosenEpoch; chosen > 0 && chosen <= len(run.Training.Epochs) {
		step = run.Training.Epochs[chosen-1].Step
	}
	if run.Gratings != nil {
		values["gratings/published"] = run.Gratings.Published.Mean
		if !run.Gratings.ReadyMade {
			values["gratings/moved"] = run.Gratings.Moved.Mean
		}
	}
	return scalars.AddScalars("final", step, values)
}

// describeRun gives what is known before any training or scoring.
func (s *setup) describeRun() results.Run {
	run := results.Run{
		Version: results.Version, Kind: s.config.Kind, Name: s.config.Name, Seed: s.config.Seed,
		Model: describeModel(s.network), Data: s.counts(), Notes: s.notes, Checkpoint: s.config.Weights, Observer: s.config.Observer.Name,
	}
	if s.config.Precision != ports.Float32 {
		run.Notes = append(run.Notes, fmt.Sprintf("Percept's matrix products ran in %s, which rounds more than float32.", s.config.Precision))
	}
	if s.origin != nil {
		run.Training, run.Data.Train, run.Data.Validation = s.origin.Run.Training, s.origin.Run.Data.Train, s.origin.Run.Data.Validation
	}
	return run
}

func (l Lab) score(ctx context.Context, s *setup, run *results.Run) error {
	s.exam.Edges = showsEdges(s.network, run.Training)
	evaluation, err := l.Evaluate(ctx, s.observer, s.exam)
	if err != nil {
		return err
	}
	run.Clean, run.Gratings, run.Warnings = evaluation.Score, evaluation.Gratings, append(s.trainingWarnings(), evaluation.Warnings...)
	run.Confusion, run.Predictions = evaluation.Confusion, evaluation.Predictions
	paper.Attach(run)
	err = s.addSamples(ctx, run, evaluation.Stimuli)
	run.Samples = append(run.Samples, evaluation.Kanizsa...)
	return err
}

// showsEdges reports whether a model has an edge map that means something: one that no parameter
// affects, or that is not known to have been trained without labels.
func showsEdges(network ports.Network, training results.Training) bool {
	traits := network.Traits()
	return traits.HasEdges && (!traits.LearnsEdges || !slices.Contains(training.Recipe, noTeacher))
}

func (l Lab) train(ctx context.Context, s *setup, archive Archive) (results.Training, error) {
	defer s.session.Close()
	s.session.Parts, s.session.Scalars = archive, archive
	judge := train.Judge{KeepLastGood: archive.SaveLastGood, Keep: func(weights ports.Weights) error {
		// Training is repeated if its save was damaged, and on another device it ends with other weights.
		if err := archive.Forget(evaluationParts); err != nil {
			return err
		}
		return archive.SaveWeights(weights)
	}}
	if s.selection != nil {
		judge.Score = func(ctx context.Context) (results.Score, error) {
			return benchmark.Clean(ctx, s.observer, s.selection, func(int) {})
		}
	}
	course, err := s.session.Run(ctx, judge, l.Progress)
	course.Recipe, course.ChosenOn, course.LossWeights = s.recipe().training(), s.config.Training.Select, s.config.LossWeights()
	return course, err
}

func (s *setup) addSamples(ctx context.Context, run *results.Run, gratings *stimuli.Set) (err error) {
	// An ImageNet model's own answers are not the categories that it was scored in.
	if len(s.observer.Classes()) != len(run.Data.Classes) {
		return nil
	}
	if run.Samples, err = benchmark.Samples(ctx, s.observer, s.test, run.Gratings, gratings, s.exam.Edges); err != nil {
		return err
	}
	for _, layer := range s.layers {
		// Each layer has programs of its own, with gradients.
		s.observer.Close()
		failure := benchmark.Explain(ctx, s.observer.(ports.Explainer), run.Samples, run.Data.Classes, layer)
		if failure == nil {
			continue
		}
		// A figure is not worth the loss of a run's scores. But if the model no longer answers at all, its
		// plugin or its device has ended, and a resumed run will have the figure.
		s.observer.Close()
		if _, err := benchmark.Samples(ctx, s.observer, s.test, run.Gratings, gratings, s.exam.Edges); err != nil {
			return err
		}
		run.Notes = append(run.Notes, fmt.Sprintf("There is no Grad-CAM at %s: %v.", layer, failure))
	}
	return ctx.Err()
}
