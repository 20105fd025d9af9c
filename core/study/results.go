package study

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/fidelity"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/ports"
)

// Version is that of Results.
const Version = 1

// Results is all that a study found.
type Results struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	Seed    uint64 `json:"seed"`
	Design
	// Scores come in runs of one for each measure.
	Scores   []Score  `json:"scores"`
	Choices  []Choice `json:"choices,omitempty"`
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`
	// Galleries are only for the report.
	Galleries []Gallery `json:"-"`
}

// Design is what is known of a study before anything is fitted.
type Design struct {
	Name    string `json:"name"`
	Credit  string `json:"credit,omitempty"`
	Decoder string `json:"decoder"`
	// Options leaves out those that are tuned.
	Options        ports.Options `json:"options"`
	CrossValidated bool          `json:"cross_validated"`
	Subjects       []SubjectSize `json:"subjects"`
	Areas          []string      `json:"areas"`
	Layers         []LayerSize   `json:"layers"`
}

// SubjectSize counts one subject's data. In cross-validation the same samples train and test.
type SubjectSize struct {
	Name     string `json:"name"`
	Training Size   `json:"training"`
	Test     Size   `json:"test"`
	// Unscored samples are decoded, but have no true features and are not in Test.
	Unscored int `json:"unscored,omitempty"`
	Folds    int `json:"folds"`
	// Voxels has the size of each area.
	Voxels []int `json:"voxels"`
}

// Size counts samples, and the different stimuli among them.
type Size struct {
	Samples int `json:"samples"`
	Stimuli int `json:"stimuli"`
}

// LayerSize gives the shape of one sample's features.
type LayerSize struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
}

// Units is the number of values in one sample's features.
func (l LayerSize) Units() int { return ports.FeatureLayout{Shape: l.Shape}.Units() }

// Cell names one decoder.
type Cell struct {
	Subject string `json:"subject"`
	Area    string `json:"area"`
	Layer   string `json:"layer"`
}

// Predictor is the decoder, or a baseline.
type Predictor string

const (
	// Decoded is the decoder itself.
	Decoded Predictor = "decoder"
	// Shuffled is the decoder fitted after the training stimuli have swapped their features.
	Shuffled Predictor = "shuffled"
	// TrainingMean answers every sample with the mean of the training stimuli.
	TrainingMean Predictor = "training_mean"
	// ClassMean answers with the mean of the training stimuli of the sample's true class.
	ClassMean Predictor = "class_mean"
)

// Predictors lists them in the order of a report.
func Predictors() []Predictor { return []Predictor{Decoded, Shuffled, TrainingMean, ClassMean} }

// Words names a predictor within a sentence.
func (p Predictor) Words() string {
	return map[Predictor]string{Decoded: "the decoder", Shuffled: "shuffled labels", TrainingMean: "the training mean", ClassMean: "the true class's mean"}[p]
}

// Score is one measure of one predictor.
type Score struct {
	Cell
	Trials    Trials           `json:"trials"`
	Predictor Predictor        `json:"predictor"`
	Measure   fidelity.Measure `json:"measure"`
	Size
	// Value is nil where the measure has no meaning, as for the correlation of a constant.
	Value *results.Estimate `json:"value"`
	// Lead is the decoder's value less this baseline's, on the same samples.
	Lead *results.Estimate `json:"lead,omitempty"`
}

// Unbeaten reports whether this is a baseline that the decoder is not surely above.
func (s Score) Unbeaten() bool { return s.Lead != nil && s.Lead.Low <= 0 }

// Format words a value of the score's measure.
func (s Score) Format(value float64) string {
	if s.Measure == fidelity.Identification {
		return fmt.Sprintf("%.1f%%", 100*value)
	}
	return strings.Replace(fmt.Sprintf("%.3f", value), "-0.000", "0.000", 1)
}

// Number words the score's own value.
func (s Score) Number() string {
	if s.Value == nil {
		return "none"
	}
	return s.Format(s.Value.Mean)
}

// Counted gives identification as a number of pairs, and is empty for any other measure.
func (s Score) Counted() string {
	if s.Measure != fidelity.Identification || s.Value == nil {
		return ""
	}
	pairs := s.Samples * (s.Stimuli - 1)
	return fmt.Sprintf("%s of %d pairs", strings.TrimSuffix(fmt.Sprintf("%.1f", s.Value.Mean*float64(pairs)), ".0"), pairs)
}

// Choice is the tuning of one decoder within one fold's training data.
type Choice struct {
	Cell
	// Fold counts from 1.
	Fold int `json:"fold"`
	crossval.Choice
}

// Gallery shows some test stimuli of a layer of pixels, and what was predicted for them.
type Gallery struct {
	Subject, Layer string
	Trials         Trials
	Stimuli        []picture.Picture
	Rows           []GalleryRow
}

// GalleryRow has a picture for each stimulus. A baseline that reads no brain data has no Area.
type GalleryRow struct {
	Area      string
	Predictor Predictor
	Pictures  []picture.Picture
}
