package experiment

import (
	"context"
)

// Validator checks the jobs of a matrix one at a time, and does no check twice.
type Validator struct {
	settings map[string]bool
}

// Knows reports whether the job differs only in its seed from one that was added.
func (v *Validator) Knows(job Job) bool { return v.settings[job.setting()] }

// Add does all that a run does before it trains.
func (v *Validator) Add(ctx context.Context, l Lab, job Job, open Opener) error {
	if v.settings == nil {
		v.settings = map[string]bool{}
	}
	s, err := l.prepare(ctx, job.Config, open)
	if err != nil {
		return err
	}
	s.close()
	v.settings[job.setting()] = true
	return nil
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
