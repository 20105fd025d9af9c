package experiment

import (
	"cmp"
	"maps"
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
	Intervals  []int    `yaml:"intervals,flow"`
	Directions []string `yaml:"directions,flow"`
	// Masks is the rule that finds a picture's figure.
	Masks string `yaml:"masks"`
	// MaskFolder holds the user's masks, which take the rule's place.
	MaskFolder string `yaml:"mask_folder" path:"true"`
	// GratingFolder holds ready-made gratings, which are scored in place of drawn ones.
	GratingFolder string        `yaml:"grating_folder" path:"true"`
	Deleted       DeletedConfig `yaml:"deleted"`
	Mixed         MixedConfig   `yaml:"mixed"`
}

// DeletedConfig asks for a series with each of these shares of the lines deleted.
type DeletedConfig struct {
	Shares   []float64 `yaml:"shares,flow"`
	Interval int       `yaml:"interval"`
}

// MixedConfig asks for a series in which each gap between lines is one of two intervals. A share is
// the probability of the first.
type MixedConfig struct {
	Shares    []float64 `yaml:"shares,flow"`
	Intervals []int     `yaml:"intervals,flow"`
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
	return EvaluationConfig{Gratings: true, Masks: autoMasks, Deleted: DeletedConfig{Interval: 6}, Mixed: MixedConfig{Intervals: []int{10, 12}}}
}

// Check reports values that are out of range or that disagree. Flags give the same values as keys
// do, so its words fit both.
func (c EvaluationConfig) Check() error {
	if rules := []string{autoMasks, thresholdMasks, results.OtsuMasks}; !slices.Contains(rules, c.Masks) {
		return suggest.Unknown("rule for masks", c.Masks, rules)
	}
	var known []string
	for _, direction := range stimuli.PublishedDirections() {
		known = append(known, string(direction))
	}
	for _, direction := range c.Directions {
		if !slices.Contains(known, direction) {
			return suggest.Unknown("direction", direction, known)
		}
	}
	for _, interval := range slices.Concat(c.Intervals, c.Mixed.Intervals, []int{c.Deleted.Interval}) {
		if !stimuli.ValidInterval(interval) {
			return ports.BadInput("an interval must be an even number from 2 to %d, not %d", stimuli.MaxInterval, interval)
		}
	}
	for _, share := range slices.Concat(c.Deleted.Shares, c.Mixed.Shares) {
		if !(share == 0 || share >= leastShare && share <= 1) {
			return ports.BadInput("a share of deleted lines or of mixed intervals must be 0, or from %g to 1, as 0.2 is for 20%%, not %g", leastShare, share)
		}
	}
	switch {
	case c.PerCondition < 0:
		return ports.BadInput("a limit cannot be negative")
	case max(len(c.Deleted.Shares), len(c.Mixed.Shares)) > mostShares:
		return ports.BadInput("a series has at most %d shares", mostShares)
	case len(c.Mixed.Intervals) != 2 || c.Mixed.Intervals[0] == c.Mixed.Intervals[1]:
		return ports.BadInput("the intervals to mix must be two different ones, not %v", c.Mixed.Intervals)
	case c.MaskFolder != "" && c.Masks != autoMasks:
		return ports.BadInput("give either a folder of masks or the rule %s, not both", c.Masks)
	case c.GratingFolder != "" && c.choosesMasks():
		return ports.BadInput("ready-made gratings take no masks: give either their folder or the masks")
	}
	return nil
}

// The limits of a series. A smaller share would have an exponent in its condition's name.
const (
	leastShare = 0.001
	mostShares = 101
)

func (c EvaluationConfig) choosesMasks() bool { return c.Masks != autoMasks || c.MaskFolder != "" }

// battery puts the conditions in order, each once.
func (c EvaluationConfig) battery() stimuli.Battery {
	intervals, directions := distinct(c.Intervals), stimuli.PublishedDirections()
	if len(intervals) == 0 {
		intervals = stimuli.PublishedIntervals()
	}
	if len(c.Directions) > 0 {
		directions = slices.DeleteFunc(directions, func(d stimuli.Direction) bool { return !slices.Contains(c.Directions, string(d)) })
	}
	battery := stimuli.Battery{Conditions: stimuli.Grid(intervals, directions)}
	if shares := distinct(c.Deleted.Shares); len(shares) > 0 {
		battery.Series = append(battery.Series, stimuli.DeletedLines(c.Deleted.Interval, shares, directions))
	}
	if shares := distinct(c.Mixed.Shares); len(shares) > 0 {
		battery.Series = append(battery.Series, stimuli.MixedIntervals(c.Mixed.Intervals[0], c.Mixed.Intervals[1], shares, directions))
	}
	return battery
}

func distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// storedBattery is that of ready-made gratings: all that there are, unless the config chooses.
func (c EvaluationConfig) storedBattery(folder string, stored ports.StoredGratings) (stimuli.Battery, error) {
	found := c
	found.Intervals, found.Directions, found.Deleted.Shares, found.Mixed.Shares = nil, nil, nil, nil
	for _, name := range slices.Sorted(maps.Keys(stored.Conditions)) {
		grating, _ := stimuli.ParseName(name)
		found.Directions = append(found.Directions, string(grating.Direction))
		switch {
		case grating.Deleted != 0:
			found.Deleted = DeletedConfig{Shares: append(found.Deleted.Shares, grating.Deleted), Interval: grating.Interval}
		case grating.Random():
			found.Mixed = MixedConfig{Shares: append(found.Mixed.Shares, grating.Mixed.Keep), Intervals: []int{grating.Interval, grating.Mixed.Interval}}
		default:
			found.Intervals = append(found.Intervals, grating.Interval)
		}
	}
	if len(c.Deleted.Shares)+len(c.Mixed.Shares)+len(c.Intervals) == 0 {
		c.Deleted, c.Mixed = found.Deleted, found.Mixed
	}
	if len(c.Intervals) == 0 {
		c.Intervals = found.Intervals
	}
	if len(c.Directions) == 0 {
		c.Directions = found.Directions
	}
	battery := c.battery()
	if len(c.Intervals) == 0 && len(battery.Series) > 0 { // there is no regular grating to average
		battery.Conditions, battery.Series = stimuli.Battery{Series: battery.Series}.Gratings(), nil
	}
	for _, grating := range battery.Gratings() {
		if stored.Conditions[grating.Name()] == nil {
			return battery, ports.BadInput("the ready-made gratings in %q lack the folder %s: choose intervals and directions that are there, "+
				"or name a rule for masks to draw gratings from clean pictures", folder, grating.Name())
		}
	}
	return battery, nil
}
