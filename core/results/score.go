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
	// Top5 counts a picture as correct if its class is among the first five answers. It is nil unless
	// there are more than five classes.
	Top5 *Score `json:"top5,omitempty"`
}

// Estimate is a mean over pictures, with its 95% interval.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Top5 is as in a Score.
	Top5 *Estimate `json:"top5,omitempty"`
}

// Estimate gives the accuracy with its interval.
func (s Score) Estimate() Estimate {
	estimate := Estimate{Mean: s.Accuracy, Low: s.Low, High: s.High}
	if s.Top5 != nil {
		estimate.Top5 = new(s.Top5.Estimate())
	}
	return estimate
}

// Confusion is a confusion matrix without its zeros, in order of truth and then of answer.
type Confusion []Cell

// Cell counts how often one class was answered as another. Both are indices into the data's classes.
type Cell struct {
	Truth  int `json:"truth"`
	Answer int `json:"answer"`
	Count  int `json:"count"`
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
