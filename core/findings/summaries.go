package findings

import (
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/stats"
)

// Pooled stands for every configuration together. Abutting lines are also pooled by the angle
// between their inducers and their illusory line, as "difference-90" and "difference-45".
const Pooled = "all"

// The regions of a picture in which an orientation is read.
const (
	Whole         = "global"
	IllusoryDisks = "illusory-disks"
	OtherDisks    = "other-disks"
)

// BinWidth is that of a histogram's bins, in degrees.
const BinWidth = 15

// Proportion counts the readings of one region for some abutting lines.
type Proportion struct {
	Place
	// Real marks the positive controls.
	Real          bool   `json:"real"`
	Inducers      int    `json:"inducers"`
	Configuration string `json:"configuration"`
	Region        string `json:"region"`
	// Readings has two for each trial in a region of disks.
	Readings int `json:"readings"`
	// Illusory and Inducer count those closer to each. The rest are ties or blank.
	Illusory int `json:"illusory"`
	Inducer  int `json:"inducer"`
	Blank    int `json:"blank"`
	Rim      int `json:"rim"`
	// Share is Illusory over Readings.
	Share float64 `json:"share"`
	// Histogram counts orientations in bins centred on 0°, 15°, … from the inducers, turning towards the
	// illusory line, which thus lies at 45° or 90°. It is nil for Pooled.
	Histogram []int `json:"histogram,omitempty"`
}

// Headline marks the paper's main proportions: all six illusions with 19 inducers, pooled.
func (p Proportion) Headline() bool { return !p.Real && p.Inducers == 19 && p.Configuration == Pooled }

func proportions(place Place, trials sample) (all []Proportion) {
	for _, isReal := range []bool{false, true} {
		for _, inducers := range []int{19, 9, 3} {
			lines := trials.withInducers(inducers).where(func(s illusion.Stimulus) bool { return (s.Role == illusion.Positive) == isReal })
			add := func(configuration string, s sample) {
				for _, region := range []string{Whole, IllusoryDisks, OtherDisks} {
					if len(s) > 0 {
						all = append(all, Proportion{Place: place, Real: isReal, Inducers: inducers, Configuration: configuration, Region: region}.count(s))
					}
				}
			}
			add(Pooled, lines)
			for _, difference := range []int{90, 45} {
				add(fmt.Sprint("difference-", difference), lines.where(func(s illusion.Stimulus) bool { return s.Difference() == difference }))
			}
			for _, configuration := range lines.configurations() {
				add(configuration, lines.in(configuration))
			}
		}
	}
	return all
}

func (t *Trial) readings(region string) []measure.Reading {
	switch region {
	case IllusoryDisks:
		return t.Line.IllusoryDisks
	case OtherDisks:
		return t.Line.OtherDisks
	}
	return []measure.Reading{t.Line.Reading}
}

func (p Proportion) count(s sample) Proportion {
	histogram := make([]int, 180/BinWidth)
	for _, t := range s {
		for _, reading := range t.readings(p.Region) {
			p.Readings++
			switch reading.Closer {
			case measure.Illusory:
				p.Illusory++
			case measure.Inducer:
				p.Inducer++
			}
			if reading.Rim {
				p.Rim++
			}
			if reading.Orientation == nil {
				p.Blank++
			} else {
				histogram[bin(*reading.Orientation, *t.Stimulus.Geometry)]++
			}
		}
	}
	if p.Share = float64(p.Illusory) / float64(p.Readings); p.Configuration != Pooled {
		p.Histogram = histogram
	}
	return p
}

func bin(orientation int, g illusion.Geometry) int {
	turn := orientation - g.Inducer
	if (g.Illusory-g.Inducer+180)%180 > 90 {
		turn = -turn
	}
	return (turn + 180 + BinWidth/2) % 180 / BinWidth
}

// The regressions of redness: on the expected surface with the stimulus, and on the surface alone.
const (
	WithStimulus = "with-stimulus"
	SurfaceAlone = "surface-alone"
)

// Coefficient is the expected surface's, over the trials of some colour stimuli.
type Coefficient struct {
	Place
	Family        string `json:"family"`
	Role          string `json:"role"`
	Configuration string `json:"configuration"`
	Regression    string `json:"regression"`
	Trials        int    `json:"trials"`
	stats.Mean
}

func coefficients(place Place, trials sample) (all []Coefficient) {
	for _, family := range []string{illusion.Ehrenstein, illusion.Varin} {
		for _, role := range []string{illusion.Illusion, illusion.Control, illusion.Positive, illusion.ExtraControl, illusion.ExtraPositive} {
			s := trials.of(family, role)
			add := func(configuration string, s sample) {
				for _, regression := range []string{WithStimulus, SurfaceAlone} {
					if len(s) > 0 {
						all = append(all, Coefficient{place, family, role, configuration, regression, len(s), stats.MeanOf(s.surfaces(regression))})
					}
				}
			}
			add(Pooled, s)
			for _, configuration := range slices.DeleteFunc(s.configurations(), func(name string) bool { return name == family }) {
				add(configuration, s.in(configuration))
			}
		}
	}
	return all
}

func (s sample) surfaces(regression string) []float64 {
	values := make([]float64, len(s))
	for i, t := range s {
		if values[i] = t.Colour.Surface; regression == SurfaceAlone {
			values[i] = t.Colour.Alone
		}
	}
	return values
}
