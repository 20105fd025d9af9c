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
	// Intervals and Directions choose the conditions. Either defaults to all that are published.
	Intervals  []int    `yaml:"intervals,flow"`
	Directions []string `yaml:"directions,flow"`
	// Masks is the rule that finds a picture's figure: auto, threshold or otsu.
	Masks string `yaml:"masks"`
	// MaskFolder holds the user's masks, which take the rule's place.
	MaskFolder string `yaml:"mask_folder" path:"true"`
	// GratingFolder holds ready-made gratings, which are scored in place of drawn ones.
	GratingFolder string        `yaml:"grating_folder" path:"true"`
	Deleted       DeletedConfig `yaml:"deleted"`
	Mixed         MixedConfig   `yaml:"mixed"`
}

// DeletedConfig asks for a series with each of these shares of the lines deleted.
type DeletedConfig struct {
	Shares   []float64 `yaml:"shares,flow"`
	Interval int       `yaml:"interval"`
}

// MixedConfig asks for a series in which each gap between lines is one of two intervals. A share is
// the probability of the first.
type MixedConfig struct {
	Shares    []float64 `yaml:"shares,flow"`
	Intervals []int     `yaml:"intervals,flow"`
}

// DefaultEvaluation holds the value of each key that a config leaves out.
func DefaultEvaluation() EvaluationConfig {
	return EvaluationConfig{Gratings: true, Masks: "auto", Deleted: DeletedConfig{Interval: 6}, Mixed: MixedConfig{Intervals: []int{10, 12}}}
}

// Evaluation is a model's score on clean pictures and, if it was asked for, on gratings.
type Evaluation struct {
	results.Score
	Confusion   results.Confusion   `json:"confusion,omitempty"`
	Gratings    *results.Gratings   `json:"gratings,omitempty"`
	Warnings    []string            `json:"warnings"`
	Predictions results.Predictions `json:"-"`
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
