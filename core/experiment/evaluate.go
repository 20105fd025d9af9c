package experiment

import (
	"context"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// EvaluationConfig says what follows the clean score.
type EvaluationConfig struct {
	Gratings bool `yaml:"gratings"`
	// PerCondition limits the test pictures that are drawn as gratings. A limit of 0 is none.
	PerCondition int `yaml:"per_condition" validate:"gte=0"`
}

// DefaultEvaluation holds the value of each key that a config leaves out.
func DefaultEvaluation() EvaluationConfig { return EvaluationConfig{Gratings: true} }

// Evaluation is a model's score on clean pictures and, if it was asked for, on gratings.
type Evaluation struct {
	results.Score
	Gratings *results.Gratings `json:"gratings,omitempty"`
	Warnings []string          `json:"warnings"`
}

// Evaluate scores an observer on the data's test pictures.
func (l Lab) Evaluate(ctx context.Context, observer ports.Observer, data Data, config EvaluationConfig) (Evaluation, error) {
	clean, err := track(l.Progress, "Clean pictures", data.Test.Len(), func(advance func(int)) (results.Score, error) {
		return benchmark.Clean(ctx, observer, data.Test, advance)
	})
	if err != nil || !config.Gratings {
		return Evaluation{Score: clean, Warnings: []string{}}, err
	}
	drawn := subset.First(data.Test, config.PerCondition)
	battery, err := track(l.Progress, "Gratings", drawn.Len()*benchmark.GratingsPerPicture(), func(advance func(int)) (results.Gratings, error) {
		return benchmark.Gratings(ctx, observer, drawn, advance)
	})
	if err != nil {
		return Evaluation{}, err
	}
	if data.MNIST {
		benchmark.AddMNISTFigures(&battery)
	}
	warnings := append(append(sizeWarnings(observer.Size()), polarityWarnings(battery)...), offsetWarnings(battery)...)
	return Evaluation{Score: clean, Gratings: &battery, Warnings: warnings}, nil
}
