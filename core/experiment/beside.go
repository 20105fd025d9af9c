package experiment

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
)

// openBeside prepares each of the other weights as a run of its own would, so that a fault in one
// is met before any training.
func (l Lab) openBeside(from Sources) step {
	return func(ctx context.Context, s *setup) error {
		for i, weights := range s.config.Report.Beside {
			if slices.Index(s.config.Report.Beside, weights) < i {
				continue
			}
			config := s.config
			config.Weights, config.Backbone, config.Observer, config.Report = weights, Plugin{}, ObserverConfig{}, ReportConfig{}
			config.Data.Mean, config.Data.Deviation = nil, nil
			other, err := l.prepare(ctx, config, from)
			if err != nil {
				return fmt.Errorf("report.beside: %w", err)
			}
			s.beside = append(s.beside, other)
		}
		return nil
	}
}

func (l Lab) scoreBeside(ctx context.Context, s *setup, run *results.Run) error {
	parts := l.parts
	for i, other := range s.beside {
		l.parts = resume.Under(parts, "beside", fmt.Sprint(i))
		// Only one model's programs hold memory at a time.
		s.observer.Close()
		scored := other.describeRun()
		scored.Name = filepath.Base(scored.Checkpoint)
		if other.origin != nil {
			scored.Name = other.origin.Run.Name
		}
		if scored.Name == run.Name || slices.ContainsFunc(run.Beside, func(r results.Run) bool { return r.Name == scored.Name }) {
			scored.Name = scored.Checkpoint
		}
		if err := l.score(ctx, other, &scored); err != nil {
			return fmt.Errorf("report.beside: %s: %w", scored.Name, err)
		}
		other.observer.Close()
		run.Beside, run.Warnings = append(run.Beside, scored), append(run.Warnings, besideWarning(*run, scored))
	}
	return nil
}

func besideWarning(run, other results.Run) string {
	sizes := ""
	if other.Model.Size != run.Model.Size {
		sizes = fmt.Sprintf(" and sees them at %d px, not %d", other.Model.Size, run.Model.Size)
	}
	return fmt.Sprintf("%s is scored on the same test pictures as this run's model, but was trained separately%s, so the two are no controlled comparison.", other.Name, sizes)
}
