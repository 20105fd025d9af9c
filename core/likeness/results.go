package likeness

import (
	"fmt"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
)

// Route is how pictures are made: by a generator plugin of this name, or as below.
type Route string

const (
	// Chosen is, in each fold, the generator that did best in the inner folds.
	Chosen Route = "chosen"
	// Pixels are decoded directly, and clipped to the levels of a picture.
	Pixels Route = "pixels"
)

// Words names a route within a sentence.
func (r Route) Words() string {
	switch r {
	case Chosen:
		return "the chosen generator"
	case Pixels:
		return "no generator"
	}
	return string(r)
}

// Source is where a route's features, or pixels, come from.
type Source string

const (
	// Decoded are predicted from brain activity.
	Decoded Source = "decoded"
	// Shuffled are predicted by a decoder whose training stimuli had swapped their features.
	Shuffled Source = "shuffled"
	// TrainingMean is the mean of the training stimuli, and reads no brain data.
	TrainingMean Source = "training_mean"
	// ClassMean is the mean of the training stimuli of the trial's true class.
	ClassMean Source = "class_mean"
	// True are the stimulus's own.
	True Source = "true"
)

// Entrant is one series of pictures, with one for each trial.
type Entrant struct {
	Route  Route  `json:"route"`
	Source Source `json:"source"`
}

// Words names an entrant within a sentence.
func (e Entrant) Words() string {
	if e.Route == Pixels {
		return map[Source]string{
			Decoded: "decoded pixels", Shuffled: "pixels with shuffled labels", TrainingMean: "the mean image", ClassMean: "the true class's mean image",
		}[e.Source]
	}
	return e.Route.Words() + map[Source]string{
		Shuffled: " with shuffled labels", TrainingMean: " with no brain data", ClassMean: " from the true class's mean", True: " from true features",
	}[e.Source]
}

// Design is how trials are divided into training and test.
type Design string

const (
	// CrossValidated tests each of the training and test trials once.
	CrossValidated Design = "cross_validated"
	// HeldOut tests the study's own test trials.
	HeldOut Design = "held_out"
)

// Comparison is the outcome of one design, in one area of one subject.
type Comparison struct {
	Subject string `json:"subject"`
	Area    string `json:"area"`
	Design  Design `json:"design"`
	// Trials names those that were tested, and Stimuli counts the different ones among them.
	Trials     []string   `json:"trials"`
	Stimuli    int        `json:"stimuli"`
	Folds      int        `json:"folds"`
	InnerFolds int        `json:"inner_folds"`
	Published  *Published `json:"published,omitempty"`
	// Verdicts say in words what the scores show.
	Verdicts []string `json:"verdicts"`
	Scores   []Score  `json:"scores"`
	Tried    []Try    `json:"tried"`
	Warnings []string `json:"warnings"`
	// Pictured has some of the stimuli, for the report.
	Pictured []picture.Picture `json:"-"`
}

// Score is how like the stimuli an entrant's pictures are.
type Score struct {
	Entrant
	// Correlation is over a picture's pixels, and counts as 0 for a picture of one level.
	Correlation    results.Estimate `json:"correlation"`
	Identification results.Estimate `json:"identification"`
	// Leads are only for a generator's Decoded pictures.
	Leads []Lead `json:"leads,omitempty"`
	// Correlations has that of each of the comparison's Trials.
	Correlations []float64 `json:"correlations"`
	// Pictured matches the comparison's.
	Pictured []picture.Picture `json:"-"`
}

// Lead is a score less a rival's, paired by trial.
type Lead struct {
	Over           Entrant          `json:"over"`
	Correlation    results.Estimate `json:"correlation"`
	Identification results.Estimate `json:"identification"`
}

// Try is one candidate's showing in the inner folds of one outer fold.
type Try struct {
	// Fold counts from 1.
	Fold  int   `json:"fold"`
	Route Route `json:"route"`
	Setting
	Correlation float64 `json:"correlation"`
	// Best is the first of its route's, and Chosen that of all the generators'.
	Best   bool `json:"best"`
	Chosen bool `json:"chosen"`
}

// fewestToRank is the number of stimuli below which no win is claimed.
const fewestToRank = 30

// Ranks reports whether there are enough stimuli to say that one entrant beats another.
func (c Comparison) Ranks() bool { return c.Stimuli >= fewestToRank }

// Title says what was tested.
func (c Comparison) Title() string {
	if c.Design == HeldOut {
		return fmt.Sprintf("The %d test trials", len(c.Trials))
	}
	return fmt.Sprintf("All %d trials, in %d folds", len(c.Trials), c.Folds)
}

// verdicts are on the first score, which is that of the chosen generator.
func (c Comparison) verdicts() (sentences []string) {
	own := c.Scores[0]
	if !c.Ranks() {
		sentences = append(sentences, fmt.Sprintf("%d stimuli are too few to rank methods by, so no win is claimed on them.", c.Stimuli))
	}
	for _, lead := range own.Leads {
		if !c.Ranks() {
			break
		}
		r, verb := lead.Correlation, "does not surely beat"
		if r.Low > 0 {
			verb = "beats"
		} else if r.High < 0 {
			verb = "loses to"
		}
		sentence := fmt.Sprintf("In correlation, the chosen generator %s %s: %+.3f (95%% interval %+.3f to %+.3f).", verb, lead.Over.AsRival(), r.Mean, r.Low, r.High)
		if i := lead.Identification; i.High < 0 {
			sentence += fmt.Sprintf(" It identifies the stimuli less well, by %.1f points.", -100*i.Mean)
		}
		sentences = append(sentences, sentence)
	}
	if p := c.Published; p != nil {
		sentences = append(sentences, fmt.Sprintf("The chosen generator's correlation is %.3f (95%% interval %.3f to %.3f), beside %.3f as published for %s. The two are not tested against each other.",
			own.Correlation.Mean, own.Correlation.Low, own.Correlation.High, p.Correlation, p.Name))
	}
	return sentences
}

// AsRival names an entrant beside the decoded pictures of its own route, or of any if it is Pixels.
func (e Entrant) AsRival() string {
	if e.Route == Pixels {
		return e.Words()
	}
	return "itself" + e.Words()[len(e.Route.Words()):]
}
