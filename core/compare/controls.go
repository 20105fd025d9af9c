package compare

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/results"
)

// The measures of the controls, beside the names of curves.
const (
	// Offsets has a level for each condition. With no level, it averages them.
	Offsets = "offsets"
	// Lowest has as its Worst the worst condition at its worst offset.
	Lowest = "lowest"
	// Curves is over the conditions of all the one-factor curves.
	Curves = "curves"
	// Kanizsa has a level for each figure. Its Mean is the edge map's strength, and no accuracy.
	Kanizsa = "kanizsa"
)

// Controls is the control battery of one setting.
type Controls struct {
	Pictures int       `json:"pictures"`
	Scores   []Control `json:"scores"`
	// Sentences say for each seed whether its score depends on the offset.
	Sentences []string `json:"sentences,omitempty"`
}

// Control is a mean over some offsets or conditions, and the worst of them. Each seed has its own worst.
type Control struct {
	Measure string  `json:"measure"`
	Level   string  `json:"level,omitempty"`
	Mean    *Pooled `json:"mean,omitempty"`
	Worst   *Pooled `json:"worst,omitempty"`
	// WorstAt names each seed's worst, if that is a single condition at a single offset.
	WorstAt []string `json:"worst_at,omitempty"`
}

// Find returns the zero Control if there is none, or no battery.
func (c *Controls) Find(measure, level string) Control {
	if c != nil {
		if at := c.index(measure, level); at >= 0 {
			return c.Scores[at]
		}
	}
	return Control{}
}

func (c *Controls) index(measure, level string) int {
	return slices.IndexFunc(c.Scores, func(s Control) bool { return s.Measure == measure && s.Level == level })
}

// pooledControls is nil if the runs had none.
func pooledControls(runs []Stored) (pooled *Controls) {
	for _, stored := range runs {
		if stored.Run.Gratings == nil || stored.Run.Gratings.Controls == nil {
			continue
		}
		own := stored.Run.Gratings.Controls
		if pooled == nil {
			pooled = &Controls{Pictures: own.Pictures}
		}
		if pooled.addRun(*own); own.Offsets != nil {
			sentence := own.Offsets.Dependence.Sentence
			if len(runs) > 1 {
				sentence = fmt.Sprintf("Seed %d: %s", stored.Run.Seed, sentence)
			}
			pooled.Sentences = append(pooled.Sentences, sentence)
		}
	}
	return pooled
}

func (c *Controls) add(measure, level string, mean *results.Estimate, worst *results.Trial) *Control {
	at := c.index(measure, level)
	if at < 0 {
		at, c.Scores = len(c.Scores), append(c.Scores, Control{Measure: measure, Level: level})
	}
	score := &c.Scores[at]
	if score.Mean = score.Mean.with(mean); worst != nil {
		score.Worst, score.WorstAt = score.Worst.with(new(worst.Estimate())), append(score.WorstAt, worst.Place())
	}
	return score
}

func (c *Controls) addRun(run results.Controls) {
	if o := run.Offsets; o != nil {
		all := c.add(Offsets, "", &o.Mean, nil)
		all.Worst = all.Worst.with(&o.Worst)
		c.add(Lowest, "", nil, &o.Lowest)
		for _, sweep := range o.Conditions {
			c.add(Offsets, sweep.Name, &sweep.Mean, &sweep.Worst)
		}
	}
	if run.Curves != nil {
		c.add(Curves, "", &run.Curves.Mean, &run.Curves.Lowest)
	}
	for _, curve := range slices.Concat(run.Factors(), run.Weakening) {
		for _, point := range curve.Points {
			c.add(curve.Name, point.Label, &point.Mean, &point.Worst)
		}
	}
	for _, contour := range run.Kanizsa {
		c.add(Kanizsa, contour.Name, &results.Estimate{Mean: contour.Strength, Low: contour.Strength, High: contour.Strength}, nil)
	}
}
