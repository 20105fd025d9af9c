// Package preprocess turns runs of fMRI into one sample for each trial, as Cheng et al. (2023) do after fMRIPrep.
package preprocess

import "context"

// Run is one continuous scan.
type Run struct {
	Name, Session string
	// RepetitionTime is in seconds.
	RepetitionTime float64
	Volumes        int
	// Events are in the order of their onsets.
	Events []Event
	// Responses is set if the events record button presses.
	Responses bool
	// Confounds holds time courses to regress out, and Translations those of the head along each axis, in millimetres.
	Confounds, Translations [][]float64
	// Read gives the voxels of each volume. It may be called while other runs are read.
	Read func(ctx context.Context) ([][]float64, error)
}

// Event is a trial, or a period of rest.
type Event struct {
	// Onset and Duration are in seconds, and the first volume starts at 0.
	Onset, Duration float64
	// Label names the stimulus. It is empty for rest.
	Label string
	// File is the stimulus's path, if Label is only assumed to be its name.
	File string
	// Repeat marks a target of the one-back task, and Pressed an event during which a button was pressed.
	Repeat, Pressed bool
	// Origin names its file and line.
	Origin string
}

// Settings are the choices in the steps.
type Settings struct {
	// Shift is the delay of the blood's response in seconds.
	Shift float64 `yaml:"shift"`
	// Window is the seconds that are averaged for each trial. At 0, it is the trial's duration.
	Window float64 `yaml:"window"`
	// Clip bounds each voxel at so many standard deviations. At 0, nothing is clipped.
	Clip    float64    `yaml:"clip"`
	Exclude Exclusions `yaml:"exclude"`
}

// Exclusions say which runs are left out. Nil excludes none.
type Exclusions struct {
	// HitRate excludes a run in which this share of the repeats, or less, was answered.
	HitRate *float64 `yaml:"hit_rate"`
	// Translation excludes a run in which the head is this many millimetres off along any axis, or more.
	Translation *float64 `yaml:"translation"`
}

// PaperSettings are those of the paper's Methods.
func PaperSettings() Settings {
	return Settings{Shift: 4, Clip: 3, Exclude: Exclusions{HitRate: new(0.5), Translation: new(2.0)}}
}
