package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stats"
)

// The measures, beside the names of series.
const (
	Clean    = "clean"
	Gratings = "gratings"
	// Unfiltered is Gratings with the pictures whose masks were rejected.
	Unfiltered = "unfiltered"
)

// Key says what was scored.
type Key struct {
	Measure string `json:"measure"`
	// Level is the label of a series' level.
	Level string `json:"level,omitempty"`
	// Interval and Direction are absent from a mean over conditions.
	Interval  float64 `json:"interval,omitempty"`
	Direction string  `json:"direction,omitempty"`
}

// Score is a top-1 accuracy as published, with what else is known of the same stimuli.
type Score struct {
	Key
	Accuracy *Pooled  `json:"accuracy"`
	Top5     *Pooled  `json:"top5,omitempty"`
	Moved    *Pooled  `json:"moved,omitempty"`
	Paper    *float64 `json:"paper,omitempty"`
	People   *float64 `json:"people,omitempty"`
}

// Pooled is a mean over seeds.
type Pooled struct {
	Mean float64 `json:"mean"`
	// Low and High bound its 95% interval: over the pictures for one seed, and Student's over the seeds
	// for several.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Deviation is the seeds' sample standard deviation. One seed has none.
	Deviation *float64 `json:"deviation,omitempty"`
	// Values has one for each seed.
	Values []float64 `json:"values"`
}

// with adds a seed's estimate, if it has one.
func (p *Pooled) with(e *results.Estimate) *Pooled {
	switch {
	case e == nil:
		return p
	case p == nil:
		return &Pooled{Mean: e.Mean, Low: e.Low, High: e.High, Values: []float64{e.Mean}}
	}
	values := append(slices.Clip(p.Values), e.Mean)
	mean, deviation := stat.MeanStdDev(values, nil)
	n := float64(len(values))
	reach := stats.Student(stats.Tail95, n) * deviation / math.Sqrt(n)
	return &Pooled{Mean: mean, Low: max(0, mean-reach), High: min(1, mean+reach), Deviation: &deviation, Values: values}
}

// sheet gathers the scores of a setting's runs.
type sheet struct {
	scores []Score
	places map[Key]int
}

func pooledScores(runs []Stored) []Score {
	s := sheet{places: map[Key]int{}}
	for _, stored := range runs {
		s.addRun(stored.Run)
	}
	return s.scores
}

func (s *sheet) add(key Key, published, moved results.Estimate, paper, people *float64) {
	if _, known := s.places[key]; !known {
		s.places[key], s.scores = len(s.scores), append(s.scores, Score{Key: key, Paper: paper, People: people})
	}
	score := &s.scores[s.places[key]]
	score.Accuracy, score.Top5 = score.Accuracy.with(&published), score.Top5.with(published.Top5)
	if moved != (results.Estimate{}) {
		score.Moved = score.Moved.with(&moved)
	}
}

func (s *sheet) addRun(run results.Run) {
	var paper *float64
	if run.Paper != nil {
		paper = &run.Paper.Clean
	}
	s.add(Key{Measure: Clean}, run.Clean.Estimate(), results.Estimate{}, paper, nil)
	battery := run.Gratings
	if battery == nil {
		return
	}
	s.addConditions(Key{Measure: Gratings}, battery.Conditions, battery.Published, battery.Moved)
	if all := battery.Unfiltered; all != nil {
		s.addConditions(Key{Measure: Unfiltered}, all.Conditions, all.Published, all.Moved)
	}
	for _, series := range battery.Series {
		for _, level := range series.Levels {
			s.addConditions(Key{Measure: series.Name, Level: level.Label}, level.Conditions, level.Published, level.Moved)
		}
	}
}

// addConditions adds each, and then their mean. The paper has a mean only if it has them all.
func (s *sheet) addConditions(key Key, conditions []results.Condition, published, moved results.Estimate) {
	var papers []float64
	for _, c := range conditions {
		s.add(Key{key.Measure, key.Level, c.Interval, c.Direction}, c.Published.Estimate(), c.Moved.Estimate(), c.Paper, c.People)
		if c.Paper != nil {
			papers = append(papers, *c.Paper)
		}
	}
	var paper *float64
	if len(papers) > 0 && len(papers) == len(conditions) {
		paper = new(stat.Mean(papers, nil))
	}
	s.add(key, published, moved, paper, nil)
}

// Find returns the zero Score if the setting has none for the key.
func (s Setting) Find(key Key) Score {
	for _, score := range s.Scores {
		if score.Key == key {
			return score
		}
	}
	return Score{}
}
