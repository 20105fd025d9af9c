package experiment

import (
	"cmp"
	"slices"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// EvaluationConfig says what follows the clean score.
type EvaluationConfig struct {
	Gratings bool `yaml:"gratings"`
	// PerCondition limits the test pictures that are drawn as gratings. A limit of 0 is none.
	PerCondition int `yaml:"per_condition" validate:"gte=0"`
	// Intervals and Directions choose the conditions. Either defaults to all that are published.
	Intervals  []float64 `yaml:"intervals,flow"`
	Directions []string  `yaml:"directions,flow"`
	// Angles are further directions, in degrees.
	Angles []float64   `yaml:"angles,flow"`
	Lines  LinesConfig `yaml:"lines"`
	// Conditions names them one by one, in place of those four keys.
	Conditions []string `yaml:"conditions,flow"`
	// Offset moves the lines of all but the controls.
	Offset float64 `yaml:"offset"`
	// Masks is the rule that finds a picture's figure.
	Masks string `yaml:"masks"`
	// MaskFolder holds the user's masks, which take the rule's place.
	MaskFolder string `yaml:"mask_folder" path:"true"`
	// GratingFolder holds ready-made gratings, which are scored in place of drawn ones.
	GratingFolder string        `yaml:"grating_folder" path:"true"`
	Deleted       DeletedConfig `yaml:"deleted"`
	Mixed         MixedConfig   `yaml:"mixed"`
	// Controls adds the control battery. ControlParts adds only some of it.
	Controls     bool     `yaml:"controls"`
	ControlParts []string `yaml:"control_parts,flow"`
	// PerControl limits its pictures, which are among those of the conditions. A limit of 0 is none.
	PerControl int `yaml:"per_control" validate:"gte=0"`
}

// DeletedConfig asks for a series with each of these shares of the lines deleted.
type DeletedConfig struct {
	Shares   []float64 `yaml:"shares,flow"`
	Interval float64   `yaml:"interval"`
}

// MixedConfig asks for a series in which each gap between lines is one of two intervals. A share is
// the probability of the first.
type MixedConfig struct {
	Shares    []float64 `yaml:"shares,flow"`
	Intervals []float64 `yaml:"intervals,flow"`
}

// The rules for masks, beside results.OtsuMasks.
const (
	// autoMasks is Otsu's method for Fashion-MNIST, and otherwise the published rule.
	autoMasks = "auto"
	// thresholdMasks is the published rule: the figure is what is above mid-grey.
	thresholdMasks = "threshold"
)

// DefaultEvaluation holds the value of each key that a config leaves out.
func DefaultEvaluation() EvaluationConfig {
	return EvaluationConfig{
		Gratings: true, Lines: publishedLines, Masks: autoMasks, PerControl: 1000,
		Deleted: DeletedConfig{Interval: 6}, Mixed: MixedConfig{Intervals: []float64{10, 12}},
	}
}

// Check reports values that are out of range or that disagree. Flags give the same values as keys
// do, so its words fit both.
func (c EvaluationConfig) Check() error {
	if rules := []string{autoMasks, thresholdMasks, results.OtsuMasks}; !slices.Contains(rules, c.Masks) {
		return suggest.Unknown("rule for masks", c.Masks, rules)
	}
	if polarities := []string{lightLines, darkLines}; !slices.Contains(polarities, c.Lines.Polarity) {
		return suggest.Unknown("polarity", c.Lines.Polarity, polarities)
	}
	for _, part := range c.ControlParts {
		if !slices.Contains(controlParts, part) {
			return suggest.Unknown("part of the controls", part, controlParts)
		}
	}
	switch {
	case c.PerCondition < 0 || c.PerControl < 0:
		return ports.BadInput("a limit cannot be negative")
	case max(len(c.Deleted.Shares), len(c.Mixed.Shares)) > mostShares:
		return ports.BadInput("a series has at most %d shares", mostShares)
	case len(c.Mixed.Intervals) != 2 || c.Mixed.Intervals[0] == c.Mixed.Intervals[1]:
		return ports.BadInput("the intervals to mix must be two different ones, not %v", c.Mixed.Intervals)
	case c.MaskFolder != "" && c.Masks != autoMasks:
		return ports.BadInput("give either a folder of masks or the rule %s, not both", c.Masks)
	case c.GratingFolder != "" && c.choosesMasks():
		return ports.BadInput("ready-made gratings take no masks: give either their folder or the masks")
	case len(c.Conditions) > 0 && c.choosesGrid():
		return ports.BadInput("a condition's name says all about its lines: give either names, or intervals, directions, angles and the lines' look")
	case c.Lines.Width == 0 || c.Lines.Shift == 0 || c.Lines.Contrast == 0:
		return ports.BadInput("the lines' width, shift and contrast must each be more than 0")
	case c.hasControls() && !c.Gratings:
		return ports.BadInput("the controls need the gratings, which are turned off")
	case (len(c.Intervals)+len(c.Deleted.Shares)+len(c.Mixed.Shares)+1)*(len(c.Directions)+len(c.Angles)+1)+len(c.Conditions) > mostGratings:
		return tooManyGratings()
	}
	return c.checkGratings()
}

// checkGratings looks at the values of a series that is not asked for too.
func (c EvaluationConfig) checkGratings() error {
	var faults []error
	for _, name := range c.Conditions {
		_, err := stimuli.ParseName(name)
		faults = append(faults, err)
	}
	for _, interval := range append([]float64{c.Deleted.Interval}, c.Mixed.Intervals...) {
		faults = append(faults, stimuli.CheckInterval(interval))
	}
	if err := cmp.Or(faults...); err != nil {
		return err
	}
	battery, offsets := c.battery(), 0.0
	for _, grating := range battery.Gratings() {
		if err := grating.Moved(c.Offset).Check(); err != nil {
			return err
		}
	}
	for _, grating := range battery.Conditions {
		offsets += grating.Interval
	}
	if c.has(offsetsPart) && offsets > mostGratings {
		return tooManyGratings()
	}
	return nil
}

// The limits of a series, and of the conditions or their offsets, each of which holds two pictures' memory.
const (
	mostShares   = 101
	mostGratings = 10_000
)

func tooManyGratings() error {
	return ports.BadInput("there would be more than %d gratings of each picture: choose fewer conditions", mostGratings)
}

func (c EvaluationConfig) choosesMasks() bool { return c.Masks != autoMasks || c.MaskFolder != "" }
