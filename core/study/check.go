package study

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/ports"
)

// Forecast is what a study would need.
type Forecast struct {
	Design
	// Absent is the address of data that is not on this machine yet. Nothing else is known then.
	Absent  string  `json:"absent,omitempty"`
	Seconds float64 `json:"seconds"`
	// The memory covers one subject's brain data, and not what the decoder makes of it.
	ports.Needs
	// FeatureBytes is the size of the decoded features.
	FeatureBytes int64    `json:"feature_bytes"`
	Warnings     []string `json:"warnings"`
	Notes        []string `json:"notes"`
}

// Check times one block of units on the subject with the most data, and takes every fit to be as fast.
func (s *Study) Check(ctx context.Context) (Forecast, error) {
	f := Forecast{Design: s.found.Design, Warnings: s.found.Warnings, Notes: s.found.Notes}
	var err error
	if f.Needs, err = s.Needs(); err == nil {
		// The trial would take that memory too.
		err = s.archive.Afford(ports.Needs{MemoryBytes: f.MemoryBytes})
	}
	if err != nil {
		return f, err
	}
	// The features were extracted for the check, and will be again.
	f.Results += s.extractedBytes()
	session, unit, err := s.timeFits(ctx, slices.MaxFunc(s.subjects, func(a, b *subject) int {
		return cmp.Compare(a.training*len(a.brain.voxels()), b.training*len(b.brain.voxels()))
	}))
	if err != nil {
		return f, err
	}
	units := s.units()
	for _, sub := range s.subjects {
		for _, fold := range sub.folds {
			fits := units*(1+s.config.Evaluation.Shuffles) + len(fold.inner)*len(s.candidates)*s.tunedUnits()
			f.Seconds += float64(1+len(fold.inner))*session + float64(fits)*unit
		}
		if s.config.Save.Features {
			f.FeatureBytes += int64(4 * len(sub.probes) * len(sub.brain.areas) * units)
		}
	}
	return f, nil
}

// timeFits gives the seconds to begin a session, and to fit and predict one unit from every area.
func (s *Study) timeFits(ctx context.Context, sub *subject) (session, unit float64, err error) {
	targets, err := sub.targets(ctx, 0, 0, min(s.layers[0].Units(), decoding.BlockUnits(variantsOf(sub, nil))))
	if err != nil {
		return 0, 0, err
	}
	started := time.Now()
	fit, err := s.begin(ctx, sub, 0, s.sameOptions(sub, s.candidates[len(s.candidates)/2]))
	if err != nil {
		return 0, 0, err
	}
	defer fit.Close()
	// A decoder may leave work that all fits share to the first.
	fit.orders = fit.orders[:1]
	if _, err := fit.fit(ctx, 0, targets); err != nil {
		return 0, 0, err
	}
	first := time.Since(started).Seconds()
	_, err = fit.fit(ctx, 0, targets)
	second := time.Since(started).Seconds() - first
	return max(0, first-second), second / float64(targets.Shape[1]), err
}
