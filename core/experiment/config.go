package experiment

import (
	"fmt"

	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// Classification is the kind of experiment that trains a classifier and shows it gratings.
const Classification = "classification"

// Config describes one experiment. Its tags give each key's name and limits.
type Config struct {
	Header   `yaml:",inline"`
	Data     DataConfig `yaml:"data"`
	Backbone Plugin     `yaml:"backbone"`
	// Weights names a checkpoint to score. If it is given, nothing is trained.
	Weights string `yaml:"weights" path:"true"`
	// Observer takes the place of a backbone and its weights.
	Observer ObserverConfig `yaml:"observer,omitempty" help:"a model that a plugin runs, such as a PyTorch script, in place of backbone and weights"`
	// Losses is keyed by the plugin's name.
	Losses     map[string]LossConfig `yaml:"losses" validate:"dive"`
	Teacher    Plugin                `yaml:"teacher"`
	Training   train.Settings        `yaml:"training"`
	Evaluation EvaluationConfig      `yaml:"evaluation"`
	Report     ReportConfig          `yaml:"report"`
	Execution  `yaml:",inline"`
	// AsPaths holds each plugin option that is text, by its whole key, as the absolute path that it
	// would be. Only the plugin knows which options are paths.
	AsPaths map[string]string `yaml:"-"`
}

// DataConfig says which pictures to use.
type DataConfig struct {
	Name   string `yaml:"name"`
	Folder string `yaml:"folder" path:"true"`
	// TrainLimit counts the validation pictures too. A limit of 0 is none.
	TrainLimit int `yaml:"train_limit" validate:"gte=0"`
	TestLimit  int `yaml:"test_limit" validate:"gte=0"`
	// Mean and Deviation default to the data set's customary ones, and else to the backbone's.
	Mean      []float64 `yaml:"mean,flow"`
	Deviation []float64 `yaml:"deviation,flow" validate:"dive,gt=0"`
}

// ReportConfig says what the report shows beside the scores.
type ReportConfig struct {
	// GradCAM names the layers at which the samples are explained.
	GradCAM []string `yaml:"gradcam,flow"`
	// Beside names other weights, which are scored on the same test pictures.
	Beside []string `yaml:"beside,flow" path:"true"`
}

// LossConfig is one term of the objective. A weight of 0 leaves it out.
type LossConfig struct {
	Weight  float64       `yaml:"weight" validate:"gte=0"`
	Options ports.Options `yaml:"options"`
}

// The losses of the ICPNet paper.
const (
	// CrossEntropy is also the loss of a config that names none.
	CrossEntropy = "cross-entropy"
	hed          = paper.EdgeLoss
)

// Trains is false for a config that scores a checkpoint or an observer.
func (c Config) Trains() bool { return c.Weights == "" && !c.Observer.IsGiven() }

// LossWeights has those of the losses that count.
func (c Config) LossWeights() map[string]float64 {
	weights := map[string]float64{}
	for _, name := range weighted(c.Losses) {
		weights[name] = c.Losses[name].Weight
	}
	return weights
}

// Defaults holds the value of each key that a config leaves out.
func Defaults() Config {
	return Config{
		Header: DefaultHeader(Classification),
		Training: train.Settings{
			Epochs: 10, Batch: 40, Select: results.OnValidation, Validation: 0.1,
			Optimizer: descent.Optimizer{Name: descent.AdamW, Rate: 1e-3, Momentum: 0.9, Beta2: 0.999, Epsilon: 1e-8},
			Schedule:  train.Schedule{Name: train.Constant, Factor: 0.1, Warmup: 0.3},
		},
		Evaluation: DefaultEvaluation(),
		Report:     ReportConfig{GradCAM: []string{ports.LayerFinal}},
	}
}

// Check reports keys that are missing or that disagree. Their own limits are in the tags.
func (c Config) Check() error {
	if err := c.Observer.Check(c.Weights, c.Backbone, c.Data.Mean, c.Data.Deviation); err != nil {
		return err
	}
	optimizer, schedule, usual := c.Training.Optimizer, c.Training.Schedule, Defaults().Training
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{c.Data.Name == "" && c.Data.Folder == "", "data.name or data.folder must be given"},
		{c.Backbone.Name == "" && c.Trains(), "backbone.name must be given, or else weights or observer"},
		{c.Teacher.Name == "" && len(c.Teacher.Options) > 0, "teacher.options needs teacher.name"},
		{schedule.Name == train.StepDown && len(schedule.Milestones) == 0, "the schedule step needs training.schedule.milestones"},
		{schedule.Name != train.StepDown && len(schedule.Milestones) > 0, "training.schedule.milestones is only for the schedule step"},
		{schedule.Name != train.StepDown && schedule.Factor != usual.Schedule.Factor, "training.schedule.factor is only for the schedule step"},
		{schedule.Name != train.Cosine && schedule.FinalRate != usual.Schedule.FinalRate, "training.schedule.final_rate is only for the schedule cosine"},
		{schedule.Name != train.OneCycle && schedule.Warmup != usual.Schedule.Warmup, "training.schedule.warmup is only for the schedule one-cycle"},
		{optimizer.Name != descent.AdamW && optimizer.Beta2 != usual.Optimizer.Beta2, "training.optimizer.beta2 is only for adamw"},
		{optimizer.Name != descent.AdamW && optimizer.Epsilon != usual.Optimizer.Epsilon, "training.optimizer.epsilon is only for adamw"},
	} {
		if rule.broken {
			return ports.BadInput("%s", rule.message)
		}
	}
	if err := c.Evaluation.Check(); err != nil {
		return fmt.Errorf("evaluation: %w", err)
	}
	return nil
}
