// Package results holds what a run found, as plain data. Nothing here depends on the clock, the
// thread count or where files are written, so one seed gives one results.json.
package results

import (
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Version is that of the JSON form. It rises when a field is removed or changes its meaning.
const Version = 1

// Run is one experiment. Accuracies run from 0 to 1.
type Run struct {
	Version int `json:"version"`
	// Kind is the config's kind of experiment.
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Seed     uint64   `json:"seed"`
	Model    Model    `json:"model"`
	Data     Data     `json:"data"`
	Training Training `json:"training"`
	// Clean is the chosen weights' score on the test pictures as they are.
	Clean Score `json:"clean"`
	// Confusion is that of the clean pictures.
	Confusion Confusion `json:"confusion,omitempty"`
	// Gratings is nil if the battery was not run.
	Gratings *Gratings `json:"gratings,omitempty"`
	// Warnings are sentences without which a reader would misread the scores.
	Warnings []string `json:"warnings"`
	// Notes are sentences on how the run was made, such as where it departs from the paper.
	Notes []string `json:"notes"`
	// Predictions are every answer behind the scores.
	Predictions Predictions `json:"-"`
	// Samples are for the report's figures.
	Samples []Sample `json:"-"`
}

// Model is the backbone that was trained.
type Model struct {
	Backbone   string        `json:"backbone"`
	Options    ports.Options `json:"options"`
	Parameters int           `json:"parameters"`
	// Size is the side of its input, and of the gratings, in pixels.
	Size int `json:"size"`
}

// Data counts the pictures that were used.
type Data struct {
	// Name is a named set's, or else the last element of the folder's path.
	Name       string   `json:"name"`
	Classes    []string `json:"classes"`
	Train      int      `json:"train"`
	Validation int      `json:"validation"`
	Test       int      `json:"test"`
}

// Sample is one stimulus and the model's response to it.
type Sample struct {
	// Caption names the condition, such as "Clean" or "I = 6, hor, moved".
	Caption  string
	Stimulus picture.Picture
	// Edges is the model's edge map, where 255 is certainty. It is nil if the model draws none.
	Edges *picture.Picture
	// Truth and Answer are names of classes.
	Truth, Answer string
}
