package pipeline

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/likeness"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/core/simulate"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/ports"
)

// Version is that of Results.
const Version = 1

// Source is what a picture is made from. The first three belong to an area.
type Source string

const (
	// Decoded features come from brain activity.
	Decoded Source = "decoded"
	// Noise is a stimulus's true features, with the errors that the area's decoder makes where there is no illusion.
	Noise Source = "noise"
	// Shuffled features come from a decoder that learnt shuffled labels.
	Shuffled Source = "shuffled"
	// True features are the stimulus's own.
	True Source = "true_features"
	// TrainingMean is the mean of the training features, and reads no brain data.
	TrainingMean Source = "training_mean"
)

// Area is the name under which the findings have this source of an area.
func (s Source) Area(area string) string {
	switch s {
	case Decoded:
		return area
	case Noise, Shuffled:
		return findings.OwnBaseline(area, string(s))
	}
	return findings.OwnBaseline("no-area", string(s))
}

// Words names a source.
func (s Source) Words() string {
	return map[Source]string{
		Decoded: "brain activity", Noise: "true features with noise", Shuffled: "shuffled labels", True: "true features", TrainingMean: "no brain data",
	}[s]
}

// Results is all that a pipeline found.
type Results struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Seed    uint64 `json:"seed"`
	// Simulation is nil for real brain data.
	Simulation *Simulation           `json:"simulation"`
	Decoding   study.Results         `json:"decoding"`
	Generators []Outcome             `json:"generators"`
	Likeness   []likeness.Comparison `json:"likeness,omitempty"`
	Warnings   []string              `json:"warnings"`
	Notes      []string              `json:"notes"`
}

// Simulation says what stood in for the subjects. Backbone is empty if they read only pixels.
type Simulation struct {
	Backbone string          `json:"backbone"`
	Areas    []simulate.Area `json:"areas"`
	Sees     string          `json:"sees"`
	Voxels   int             `json:"voxels"`
	Noise    float64         `json:"noise"`
	// PositiveControl marks subjects that were built to have an illusion.
	PositiveControl bool `json:"positive_control"`
	// Label says all this in words.
	Label string `json:"label"`
}

// Outcome is what one generator made of every subject.
type Outcome struct {
	Label   string        `json:"label"`
	Plugin  string        `json:"plugin"`
	Options ports.Options `json:"options"`
	Layers  []string      `json:"layers"`
	// Findings is nil if no test stimulus is one of the illusions.
	Findings *findings.Findings `json:"findings"`
	// Trials and Galleries are for the tables and the report.
	Trials    []findings.Trial `json:"-"`
	Galleries []Gallery        `json:"-"`
}

// Gallery has small copies of some of one subject's pictures.
type Gallery struct {
	Subject string
	Columns []*Column
}

// Column is one stimulus, whose Picture is nil if it is not at hand, and its first reconstructions.
type Column struct {
	Label   string
	Picture *picture.Picture
	// Made is by Source.Area.
	Made map[string][]picture.Picture
}

func (p *Pipeline) note(format string, args ...any) {
	p.found.Notes = append(p.found.Notes, fmt.Sprintf(format, args...))
}

// designedForIllusions is the backbone that was built to draw illusory contours.
const designedForIllusions = "endstop"

// describe notes all that is known before any fit.
func (p *Pipeline) describe() {
	c := p.config
	if s := p.found.Simulation; s != nil {
		s.Label = "The subjects are simulated, and no one was scanned: their voxels are the picture's pixels, with noise."
		if s.Backbone != "" {
			s.Label = fmt.Sprintf("The subjects are simulated, and no one was scanned: their voxels are drawn from the model %s, with noise.", s.Backbone)
		}
		if s.Backbone == designedForIllusions {
			s.PositiveControl, s.Label = true, s.Label+" That model was built to draw illusory contours, so it is a positive control, and no evidence that networks come to see them."
		}
		if s.Backbone != "" && slices.ContainsFunc(s.Areas, simulate.Area.ReadsPixels) {
			s.Label += " Voxels of the layer pixels read the picture itself."
		}
		if s.Sees == simulate.SeesPositive {
			s.PositiveControl, s.Label = true, s.Label+" They are a positive control: they respond to each illusion as to its real line or surface."
		}
		if c.Network.Weights != study.RandomWeights && s.Backbone == p.network.Spec().Backbone {
			p.found.Warnings = append(p.found.Warnings, "The decoded network has the subject's backbone, so its true features may hold the illusion already.")
		}
	}
	if c.Network.Weights == study.RandomWeights && !c.NetworkTraining.isGiven() {
		p.note("The decoded network is %s with random weights, which has learnt nothing.", p.network.Spec().Backbone)
	}
	if c.Rescale.Method != reconstruct.AsTheyAre {
		p.note("Decoded features, those from shuffled labels and the training mean are rescaled to the spread of true features.")
	}
	p.note("For the noise control, each unit of a stimulus's true features gets an error that the same area's decoder made in a trial without an illusion.")
	if slices.ContainsFunc(p.generators, func(a *artist) bool { return a.Checkpoint != "" }) {
		p.note("Nothing checks that a generator from a checkpoint was trained without the test stimuli.")
	}
}
