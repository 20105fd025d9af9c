package experiment

import (
	"cmp"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// LinesConfig is a stimuli.Look with every value spelt out.
type LinesConfig struct {
	Width    float64 `yaml:"width"`
	Shift    float64 `yaml:"shift"`
	Contrast float64 `yaml:"contrast"`
	Polarity string  `yaml:"polarity"`
	Radius   float64 `yaml:"radius"`
	Jitter   int     `yaml:"jitter"`
	Gap      int     `yaml:"gap"`
}

// The polarities of lines.
const (
	lightLines = "light"
	darkLines  = "dark"
)

var publishedLines = LinesConfig{Width: stimuli.PublishedWidth, Shift: stimuli.PublishedShift, Contrast: stimuli.PublishedContrast, Polarity: lightLines}

func (c LinesConfig) look() stimuli.Look {
	return stimuli.Look{Width: c.Width, Shift: c.Shift, Contrast: c.Contrast, Dark: c.Polarity == darkLines, Radius: c.Radius, Jitter: c.Jitter, Gap: c.Gap}
}

// choosesGrid reports whether any key but the names chooses the conditions.
func (c EvaluationConfig) choosesGrid() bool {
	return len(c.Intervals)+len(c.Directions)+len(c.Angles) > 0 || c.Lines != publishedLines
}

// directions has the published ones first, and then the angles.
func (c EvaluationConfig) directions() []stimuli.Direction {
	var chosen []stimuli.Direction
	for _, direction := range c.Directions {
		chosen = append(chosen, stimuli.Direction(direction))
	}
	for _, degrees := range c.Angles {
		chosen = append(chosen, stimuli.Angle(degrees))
	}
	if len(chosen) == 0 {
		return stimuli.PublishedDirections()
	}
	slices.SortFunc(chosen, stimuli.Direction.Compare)
	return slices.Compact(chosen)
}

// battery puts the conditions in order, each once.
func (c EvaluationConfig) battery() stimuli.Battery { return c.batteryWith(c.Lines.look()) }

func (c EvaluationConfig) batteryWith(look stimuli.Look) (battery stimuli.Battery) {
	intervals, directions := lists.Distinct(c.Intervals), c.directions()
	if len(intervals) == 0 {
		intervals = stimuli.PublishedIntervals()
	}
	for _, name := range c.Conditions {
		grating, _ := stimuli.ParseName(name)
		battery.Conditions = append(battery.Conditions, grating)
	}
	slices.SortStableFunc(battery.Conditions, func(a, b stimuli.Grating) int {
		return cmp.Or(cmp.Compare(a.Interval, b.Interval), a.Direction.Compare(b.Direction))
	})
	if battery.Conditions = stimuli.Distinct(battery.Conditions); len(c.Conditions) == 0 {
		battery.Conditions = stimuli.Grid(intervals, directions)
		for i := range battery.Conditions {
			battery.Conditions[i].Look = look
		}
	}
	if shares := lists.Distinct(c.Deleted.Shares); len(shares) > 0 {
		battery.Series = append(battery.Series, stimuli.DeletedLines(c.Deleted.Interval, look, shares, directions))
	}
	if shares := lists.Distinct(c.Mixed.Shares); len(shares) > 0 {
		battery.Series = append(battery.Series, stimuli.MixedIntervals(c.Mixed.Intervals[0], c.Mixed.Intervals[1], look, shares, directions))
	}
	return battery
}

// storedBattery is that of ready-made gratings: all that there are, unless the config chooses.
func (c EvaluationConfig) storedBattery(folder string, stored ports.StoredGratings) (stimuli.Battery, error) {
	battery := c.battery()
	if len(c.Conditions) == 0 {
		battery = c.storedGrid(stored)
	}
	var names []string
	for _, grating := range battery.Gratings() {
		names = append(names, grating.Name())
	}
	// An export of named conditions need be no grid.
	chooses := c.choosesGrid() || len(c.Conditions)+len(c.Deleted.Shares)+len(c.Mixed.Shares) > 0
	if !chooses && len(stored.Exported) > 0 && !slices.Equal(lists.Distinct(names), lists.Distinct(stored.Exported)) {
		c.Conditions, names = stored.Exported, stored.Exported
		battery = c.battery()
	}
	for _, name := range names {
		if stored.Conditions[name] == nil {
			return battery, ports.BadInput("the ready-made gratings in %q lack the folder %s: choose conditions that are there, "+
				"or name a rule for masks to draw gratings from clean pictures", folder, name)
		}
	}
	return battery, nil
}

// storedGrid fills in from the folders' names whatever the config leaves open.
func (c EvaluationConfig) storedGrid(stored ports.StoredGratings) stimuli.Battery {
	found, look := EvaluationConfig{}, c.Lines.look()
	for i, name := range slices.Sorted(maps.Keys(stored.Conditions)) {
		grating, _ := stimuli.ParseName(name)
		if i == 0 && c.Lines == publishedLines {
			look = grating.Look
		}
		found.Directions = append(found.Directions, string(grating.Direction))
		switch {
		case grating.Deleted != 0:
			found.Deleted = DeletedConfig{Shares: append(found.Deleted.Shares, grating.Deleted), Interval: grating.Interval}
		case grating.Mixed != stimuli.Mixture{}:
			found.Mixed = MixedConfig{Shares: append(found.Mixed.Shares, grating.Mixed.Keep), Intervals: []float64{grating.Interval, grating.Mixed.Interval}}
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
	if len(c.Directions)+len(c.Angles) == 0 {
		c.Directions = found.Directions
	}
	battery := c.batteryWith(look)
	if len(c.Intervals) == 0 && len(battery.Series) > 0 { // there is no regular grating to average
		battery.Conditions, battery.Series = stimuli.Battery{Series: battery.Series}.Gratings(), nil
	}
	return battery
}
