package results

import "math"

// Score is a top-1 accuracy.
type Score struct {
	Correct  int     `json:"correct"`
	Total    int     `json:"total"`
	Accuracy float64 `json:"accuracy"`
	// Low and High bound its 95% interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Estimate is a mean over pictures, with its 95% interval.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Estimate gives the accuracy with its interval.
func (s Score) Estimate() Estimate { return Estimate{Mean: s.Accuracy, Low: s.Low, High: s.High} }

// Gratings is the outcome of the abutting grating battery.
type Gratings struct {
	// Pictures is the number of test pictures drawn in each condition.
	Pictures int `json:"pictures"`
	// DarkFigures means that they are dark on a light ground.
	DarkFigures bool        `json:"dark_figures,omitempty"`
	Conditions  []Condition `json:"conditions"`
	// Published and Moved average the conditions. Every condition shows the same pictures, so the
	// intervals count each picture once.
	Published Estimate `json:"published"`
	Moved     Estimate `json:"moved"`
	// Difference is Moved less Published, paired by picture.
	Difference Estimate `json:"difference"`
	// Credits is set when the conditions carry others' figures, which is only for MNIST.
	Credits *Credits `json:"credits,omitempty"`
}

// Condition is one spacing and direction of the lines.
type Condition struct {
	Interval int `json:"interval"`
	// Direction is "hor", "ver", "ul" or "ur".
	Direction string `json:"direction"`
	// Published has the lines where Fan and Zeng put them, and Moved has them one pixel on.
	Published Score `json:"published"`
	Moved     Score `json:"moved"`
	// Paper is ICPNet's accuracy in its paper, and People is that of human observers. Either may be nil.
	Paper  *float64 `json:"paper,omitempty"`
	People *float64 `json:"people,omitempty"`
}

// Credits cites the sources of Condition.Paper and Condition.People.
type Credits struct {
	Paper  string `json:"paper"`
	People string `json:"people"`
}

// z95 is the Gaussian's 97.5th percentile.
const z95 = 1.959963984540054

// NewScore gives Wilson's interval, which holds near 0 and 1 too. The total must be positive.
func NewScore(correct, total int) Score {
	k, n := float64(correct), float64(total)
	centre, reach := k+z95*z95/2, z95*math.Sqrt(k*(n-k)/n+z95*z95/4)
	accuracy := k / n
	return Score{
		Correct: correct, Total: total, Accuracy: accuracy,
		Low:  max(0, min(accuracy, (centre-reach)/(n+z95*z95))),
		High: min(1, max(accuracy, (centre+reach)/(n+z95*z95))),
	}
}
