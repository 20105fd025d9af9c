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
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Seed  uint64 `json:"seed"`
	Model Model  `json:"model"`
	Data  Data   `json:"data"`
	// Training has no epochs if a checkpoint of unknown origin was scored.
	Training Training `json:"training"`
	// Checkpoint names the weights that were scored, if this run trained none.
	Checkpoint string `json:"checkpoint,omitempty"`
	// Observer names the plugin that ran the model, if the host did not.
	Observer string `json:"observer,omitempty"`
	// Paper is nil unless the ICPNet paper has scores for this model on this data.
	Paper *Paper `json:"paper,omitempty"`
	// Clean is the chosen weights' score on the test pictures as they are.
	Clean Score `json:"clean"`
	// Confusion is that of the clean pictures.
	Confusion Confusion `json:"confusion,omitempty"`
	// Gratings is nil if the battery was not run.
	Gratings *Gratings `json:"gratings,omitempty"`
	// Beside has the scores of other weights on the same test pictures.
	Beside []Run `json:"beside,omitempty"`
	// Warnings are sentences without which a reader would misread the scores.
	Warnings []string `json:"warnings"`
	// Notes are sentences on how the run was made, such as where it departs from the paper.
	Notes []string `json:"notes"`
	// Predictions are every answer behind the scores.
	Predictions Predictions `json:"-"`
	// Samples are for the report's figures.
	Samples []Sample `json:"-"`
}

// Paper is the column of the ICPNet paper's tables that corresponds to a run.
type Paper struct {
	Model  string  `json:"model"`
	Source string  `json:"source"`
	Clean  float64 `json:"clean"`
}

// Model is the backbone that was trained.
type Model struct {
	Backbone   string        `json:"backbone"`
	Options    ports.Options `json:"options"`
	Parameters int           `json:"parameters"`
	// Size is the side of its input, and of the gratings, in pixels.
	Size int `json:"size"`
	// Digest stands for the weights of an observer, if it gives one.
	Digest string `json:"digest,omitempty"`
}

// Data counts the pictures that were used.
type Data struct {
	// Name is a named set's, or else the last element of the folder's path.
	Name string `json:"name"`
	// Published is "MNIST" or "Fashion-MNIST" if the pictures are of that set.
	Published  string   `json:"published,omitempty"`
	Classes    []string `json:"classes"`
	Train      int      `json:"train"`
	Validation int      `json:"validation"`
	Test       int      `json:"test"`
}

// The forms in which a sample is shown.
const (
	AsItIs      = "clean"
	AsPublished = "published"
	AsMoved     = "moved"
	// AsKanizsa is a Kanizsa figure, which has no class.
	AsKanizsa = "kanizsa"
)

// Sample is one stimulus and the model's response to it.
type Sample struct {
	// Caption names the condition, such as "Clean" or "I = 6, hor, moved".
	Caption  string
	Form     string
	Stimulus picture.Picture
	// Edges is the model's edge map, where 255 is certainty. It is nil if the model draws none.
	Edges *picture.Picture
	// Explanations show what speaks for the answer.
	Explanations []Explanation
	// Truth and Answer are names of classes.
	Truth, Answer string
}

// Explanation is a layer's Grad-CAM, drawn over the stimulus.
type Explanation struct {
	Layer   string
	Picture picture.Picture
}
