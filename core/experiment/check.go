package experiment

import (
	"context"
	"time"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// Forecast is what a run would need on this machine.
type Forecast struct {
	Name   string        `json:"name"`
	Model  results.Model `json:"model"`
	Data   results.Data  `json:"data"`
	Device ports.Device  `json:"device"`
	// TrainRate and InferRate are measured, in pictures a second.
	TrainRate float64 `json:"train_images_per_second"`
	InferRate float64 `json:"infer_images_per_second"`
	// Seconds is the sum of TrainingSeconds, which includes choosing the epoch, and ScoringSeconds.
	Seconds         float64 `json:"seconds"`
	TrainingSeconds float64 `json:"training_seconds"`
	ScoringSeconds  float64 `json:"scoring_seconds"`
	// The memory covers the training step and the copies of the best weights, but not the data.
	// For a checkpoint, it is the weights alone.
	ports.Needs
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`
}

// Check does all that a run does before it trains, and times its first steps. It saves nothing.
func (l Lab) Check(ctx context.Context, config Config, from Sources) (Forecast, error) {
	s, err := l.prepare(ctx, config, from, l.openBeside(from), l.readPictures, l.prepareLabels, initialise)
	if err != nil {
		return Forecast{}, err
	}
	defer s.close()
	f := Forecast{
		Name: config.Name, Model: describeModel(s.network), Data: s.counts(), Device: l.Compute.Device(),
		Needs: s.needs(), Warnings: s.trainingWarnings(), Notes: s.notes,
	}
	if config.Evaluation.Gratings {
		f.Warnings = append(f.Warnings, sizeWarnings(f.Model.Size)...)
	}
	if f.InferRate, err = track(l.Progress, "Timing inference", trials*benchmark.Chunk, func(advance func(int)) (float64, error) {
		return s.timeInference(ctx, advance)
	}); err != nil {
		return Forecast{}, err
	}
	if config.Trains() {
		if f.TrainRate, err = track(l.Progress, "Timing training", trials*config.Training.Batch, func(advance func(int)) (float64, error) {
			return s.timeTraining(ctx, advance)
		}); err != nil {
			return Forecast{}, err
		}
		f.TrainingSeconds = float64(config.Training.Epochs) * (float64(f.Data.Train)/f.TrainRate + float64(length(s.selection))/f.InferRate)
	}
	f.ScoringSeconds = float64(f.Data.Test+s.exam.Stimuli()) / f.InferRate
	for _, other := range s.beside {
		rate, err := other.timeInference(ctx, func(int) {})
		if err != nil {
			return Forecast{}, err
		}
		f.ScoringSeconds += float64(f.Data.Test+other.exam.Stimuli()) / rate
	}
	f.Seconds = f.TrainingSeconds + f.ScoringSeconds
	return f, nil
}

// Timing ends after this many trials, or sooner once they have taken this long.
const (
	trials   = 3
	patience = 5 * time.Second
)

// stopwatch keeps the best rate of consecutive trials.
type stopwatch struct {
	started, lapped time.Time
	laps            int
	rate            float64
}

func startStopwatch() *stopwatch { return &stopwatch{started: time.Now(), lapped: time.Now()} }

func (w *stopwatch) lap(pictures int) {
	// A coarse clock can read 0.
	w.rate = max(w.rate, float64(pictures)/max(time.Since(w.lapped).Seconds(), 1e-6))
	w.laps, w.lapped = w.laps+1, time.Now()
}

func (w *stopwatch) enough() bool {
	return w.laps >= trials || w.laps > 0 && time.Since(w.started) > patience
}

func (s *setup) timeTraining(ctx context.Context, advance func(int)) (float64, error) {
	watch := startStopwatch()
	for step, err := range s.session.Steps(ctx) {
		if err != nil {
			return 0, err
		}
		watch.lap(len(step.Classes))
		advance(len(step.Classes))
		if watch.enough() {
			break
		}
	}
	return watch.rate, nil
}

func (s *setup) timeInference(ctx context.Context, advance func(int)) (float64, error) {
	show := func(index int) (picture.Picture, error) { return s.test.Picture(index % s.test.Len()) }
	watch := startStopwatch()
	for !watch.enough() {
		if err := benchmark.Respond(ctx, s.observer, benchmark.Chunk, false, show, func(int, benchmark.Response) error { return nil }); err != nil {
			return 0, err
		}
		watch.lap(benchmark.Chunk)
		advance(benchmark.Chunk)
	}
	return watch.rate, nil
}

// MatrixForecast is what a matrix would need, with its runs one after another.
type MatrixForecast struct {
	Name string `json:"name"`
	// Seconds is the sum of the runs', and MemoryBytes the largest of theirs.
	Seconds     float64       `json:"seconds"`
	MemoryBytes int64         `json:"memory_bytes"`
	Runs        []JobForecast `json:"runs"`
}

// JobForecast is the forecast of the run that has a folder of this name.
type JobForecast struct {
	Run string `json:"run"`
	Forecast
}

// CheckMatrix calls check with the index of one job of each setting, since seeds cost the same.
func CheckMatrix(name string, jobs []Job, check func(job int) (Forecast, error)) (all MatrixForecast, err error) {
	all.Name = name
	known := map[string]Forecast{}
	for i, job := range jobs {
		forecast, ok := known[job.setting()]
		if !ok {
			if forecast, err = check(i); err != nil {
				return all, err
			}
			known[job.setting()] = forecast
		}
		all.Runs = append(all.Runs, JobForecast{job.Name, forecast})
		all.Seconds, all.MemoryBytes = all.Seconds+forecast.Seconds, max(all.MemoryBytes, forecast.MemoryBytes)
	}
	return all, nil
}
