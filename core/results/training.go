package results

// Selection says how the epoch whose weights are kept is chosen.
type Selection string

// The ways to choose an epoch.
const (
	// OnValidation takes the best on pictures held out of the training data.
	OnValidation Selection = "validation"
	// OnTest takes the best on the clean test pictures, which flatters the clean score.
	OnTest Selection = "test"
	// Last takes the final epoch.
	Last Selection = "last"
)

// Training is the course of learning.
type Training struct {
	// Recipe lists the settings, worded for a reader.
	Recipe []Setting `json:"recipe"`
	// LossWeights is keyed by the loss's name.
	LossWeights map[string]float64 `json:"loss_weights,omitempty"`
	Epochs      []Epoch            `json:"epochs"`
	// Windows divide the steps finely enough that a single epoch has a curve.
	Windows []Window `json:"windows"`
	// ChosenEpoch, counted from 1, gave the weights that were saved and scored.
	ChosenEpoch int       `json:"chosen_epoch"`
	ChosenOn    Selection `json:"chosen_on"`
}

// Setting is one line of a recipe.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Stretch holds means over the pictures of consecutive training steps.
type Stretch struct {
	// Step is the number of steps taken at its end.
	Step int `json:"step"`
	// Rate is the learning rate of its last step.
	Rate float64 `json:"rate"`
	// Loss is the weighted sum that is minimised.
	Loss float64 `json:"loss"`
	// Losses holds each loss before weighting, by name.
	Losses map[string]float64 `json:"losses"`
	// Accuracy is on the training pictures, with flips and dropout.
	Accuracy float64 `json:"accuracy"`
}

// Epoch is one pass over the training pictures.
type Epoch struct {
	// Epoch counts from 1.
	Epoch int `json:"epoch"`
	Stretch
	// Selection is the score after this epoch on what Training.ChosenOn names. It is nil for Last.
	Selection *Score `json:"selection,omitempty"`
}

// Window is a part of one epoch.
type Window struct {
	// Epochs is the number of passes made at its end, such as 0.25.
	Epochs float64 `json:"epochs"`
	Stretch
}
