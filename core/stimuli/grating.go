package stimuli

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// PublishedSize is the side of Fan and Zeng's gratings. Scores at another size are not comparable
// with published ones.
const PublishedSize = 224

// Direction is the way that a grating's lines run.
type Direction string

// The directions, under Fan and Zeng's names.
const (
	Horizontal Direction = "hor"
	Vertical   Direction = "ver"
	// UpperLeft lines run from the upper left to the lower right.
	UpperLeft Direction = "ul"
	// UpperRight lines run from the upper right to the lower left.
	UpperRight Direction = "ur"
)

// PublishedDirections lists all the directions.
func PublishedDirections() []Direction {
	return []Direction{Horizontal, Vertical, UpperLeft, UpperRight}
}

// PublishedIntervals lists the intervals of the ICPNet paper.
func PublishedIntervals() []int { return []int{4, 6, 8, 10, 12, 14} }

// MaxInterval is the widest that lines may be spaced.
const MaxInterval = 1024

// ValidInterval reports whether the ground's lines can fall midway between the figure's.
func ValidInterval(interval int) bool {
	return interval >= 2 && interval <= MaxInterval && interval%2 == 0
}

// Grating describes an abutting grating (Fan and Zeng 2023): white lines one pixel wide on black,
// which are shifted by half their interval where they cross a figure. Beyond the interval and the
// direction, a field at zero is as published.
type Grating struct {
	// Interval is the period of the lines in pixels.
	Interval  int
	Direction Direction
	// Offset moves all the lines by this many pixels, and leaves the figure where it is.
	Offset int
	// Deleted is the share of the lines that is left out, of the figure's and of the ground's.
	Deleted float64
	// Mixed makes some gaps between lines another interval wide.
	Mixed Mixture
	// Seed decides which lines are deleted, and which gaps are the other interval.
	Seed [32]byte
}

// Mixture gives each gap its Interval with probability 1 − Keep.
type Mixture struct {
	Interval int
	Keep     float64
}

// Grid lists a grating for each interval, and within it for each direction.
func Grid(intervals []int, directions []Direction) []Grating {
	var all []Grating
	for _, interval := range intervals {
		for _, direction := range directions {
			all = append(all, Grating{Interval: interval, Direction: direction})
		}
	}
	return all
}

// Conditions lists the 24 published gratings.
func Conditions() []Grating { return Grid(PublishedIntervals(), PublishedDirections()) }

// Moved returns the grating with its lines some pixels further on.
func (g Grating) Moved(pixels int) Grating {
	g.Offset += pixels
	return g
}

// Random reports whether the lines depend on the seed.
func (g Grating) Random() bool { return g.Deleted != 0 || g.Mixed != Mixture{} }

// Name is the condition's name: "ag_i4_hor" as in the published data, "ag_i6_ul_del20" with 20% of
// the lines deleted, or "ag_i10_ur_p70_i12" with I=(10, 12), P=(0.7, 0.3). The offset and the seed
// are no part of it.
func (g Grating) Name() string {
	name := fmt.Sprintf("ag_i%d_%s", g.Interval, g.Direction)
	if g.Deleted != 0 {
		name += fmt.Sprintf("_del%.6g", 100*g.Deleted)
	}
	if g.Mixed != (Mixture{}) {
		name += fmt.Sprintf("_p%.6g_i%d", 100*g.Mixed.Keep, g.Mixed.Interval)
	}
	return name
}

var gratingName = regexp.MustCompile(`^ag_i(\d{1,4})_(hor|ver|ul|ur)(?:_del([\d.]+))?(?:_p([\d.]+)_i(\d{1,4}))?$`)

// ParseName is the inverse of Name, in any letter case.
func ParseName(name string) (g Grating, ok bool) {
	name = strings.ToLower(name)
	parts := gratingName.FindStringSubmatch(name)
	if parts == nil {
		return Grating{}, false
	}
	// A part that is absent or malformed reads as 0, and the name then decides.
	number := func(text string) float64 {
		value, _ := strconv.ParseFloat(text, 64)
		return value
	}
	g = Grating{
		Interval: int(number(parts[1])), Direction: Direction(parts[2]), Deleted: number(parts[3] + "e-2"),
		Mixed: Mixture{Interval: int(number(parts[5])), Keep: number(parts[4] + "e-2")},
	}
	return g, g.Name() == name
}
