package stimuli

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// PublishedSize is the side of Fan and Zeng's gratings. Scores at another size are not comparable
// with published ones.
const PublishedSize = 224

// Direction is the way that a grating's lines run: a published one, or an Angle.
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

// Angle is the direction so many degrees anticlockwise from the horizontal. Its distances are
// measured across the lines, where those of UpperLeft and UpperRight are measured along a row.
func Angle(degrees float64) Direction {
	switch degrees {
	case 0:
		return Horizontal
	case 90:
		return Vertical
	}
	return Direction("a" + decimal(degrees))
}

var publishedDegrees = map[Direction]float64{Horizontal: 0, UpperRight: 45, Vertical: 90, UpperLeft: 135}

// Published reports whether the direction is one of Fan and Zeng's.
func (d Direction) Published() bool { return slices.Contains(PublishedDirections(), d) }

// Compare puts the published directions first, in their order, and then the angles.
func (d Direction) Compare(other Direction) int {
	place := func(d Direction) float64 {
		if at := slices.Index(PublishedDirections(), d); at >= 0 {
			return float64(at - len(publishedDegrees))
		}
		return d.Degrees()
	}
	return cmp.Compare(place(d), place(other))
}

// Degrees is the direction's angle, or NaN if it is no direction.
func (d Direction) Degrees() float64 {
	if d.Published() {
		return publishedDegrees[d]
	}
	if degrees, err := strconv.ParseFloat(string(d[min(1, len(d)):]), 64); err == nil && Angle(degrees) == d {
		return degrees
	}
	return math.NaN()
}

// PublishedDirections lists Fan and Zeng's four.
func PublishedDirections() []Direction {
	return []Direction{Horizontal, Vertical, UpperLeft, UpperRight}
}

// PublishedIntervals lists the intervals of the ICPNet paper.
func PublishedIntervals() []float64 { return []float64{4, 6, 8, 10, 12, 14} }

// Grating describes an abutting grating (Fan and Zeng 2023): white lines one pixel wide on black,
// which are shifted by half their interval where they cross a figure. Beyond the interval and the
// direction, a field at zero is as published.
type Grating struct {
	// Interval is the period of the lines in pixels.
	Interval  float64
	Direction Direction
	Look
	// Offset moves all the lines by this many pixels, and leaves the figure where it is.
	Offset float64
	// Deleted is the share of the lines that is left out, of the figure's and of the ground's.
	Deleted float64
	// Mixed makes some gaps between lines another interval wide.
	Mixed Mixture
	// Seed decides which lines are deleted, which gaps are the other interval, and how far each line slides.
	Seed [32]byte
}

// Look is all that sets lines apart from the published ones, beside their spacing and direction.
type Look struct {
	// Width is in pixels.
	Width float64
	// Shift is how far the ground's lines are past the figure's, as a share of the interval.
	Shift float64
	// Contrast is Michelson's, about mid-grey.
	Contrast float64
	// Dark makes the lines dark on a light ground.
	Dark bool
	// Radius makes the lines concentric arcs, of which that through the middle of the picture has this
	// radius. Horizontal lines then arch, or sag if it is negative.
	Radius float64
	// Jitter slides each line along itself, by up to so many pixels either way.
	Jitter int
	// Gap parts the ends of the figure's lines from those of the ground's by so many pixels. If it is
	// negative, they overlap.
	Gap int
}

// The look of the published lines.
const (
	PublishedWidth    = 1.0
	PublishedShift    = 0.5
	PublishedContrast = 1.0
)

func (l Look) width() float64    { return cmp.Or(l.Width, PublishedWidth) }
func (l Look) shift() float64    { return cmp.Or(l.Shift, PublishedShift) }
func (l Look) contrast() float64 { return cmp.Or(l.Contrast, PublishedContrast) }

// Mixture gives each gap its Interval with probability 1 − Keep.
type Mixture struct {
	Interval float64
	Keep     float64
}

// Grid lists a grating for each interval, and within it for each direction.
func Grid(intervals []float64, directions []Direction) []Grating {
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

// Published reports whether the grating is one of the 24, at any offset.
func (g Grating) Published() bool {
	return slices.ContainsFunc(Conditions(), func(c Grating) bool { return c.Name() == g.Name() })
}

// Moved returns the grating with its lines some pixels further on.
func (g Grating) Moved(pixels float64) Grating {
	g.Offset += pixels
	return g
}

// Random reports whether the lines depend on the seed.
func (g Grating) Random() bool { return g.Deleted != 0 || g.Mixed != Mixture{} || g.Jitter != 0 }

// Regular reports whether the grating is one pair of textures, whatever the picture.
func (g Grating) Regular() bool { return !g.Random() && g.Gap == 0 }

// The limits of a grating.
const (
	leastInterval, mostInterval = 2, 1024
	leastWidth                  = 0.1
	leastRadius, mostRadius     = 1, 1e6
	mostOffset                  = 1e6
	mostSlide                   = 64
	// longestName leaves room in a file's name.
	longestName = 200
	// leastShare bounds every share but 0. A smaller one would have an exponent in its condition's name.
	leastShare = 0.001
)

// CheckInterval reports an interval that cannot be drawn.
func CheckInterval(interval float64) error {
	if !within(interval, leastInterval, mostInterval) {
		return ports.BadInput("an interval must be from %d to %d pixels, not %g", leastInterval, mostInterval, interval)
	}
	return nil
}

// Check reports a factor that is out of range.
func (g Grating) Check() error {
	narrowest := min(g.Interval, cmp.Or(g.Mixed.Interval, g.Interval))
	if err := cmp.Or(CheckInterval(g.Interval), CheckInterval(cmp.Or(g.Mixed.Interval, g.Interval))); err != nil {
		return err
	}
	switch degrees := g.Direction.Degrees(); {
	case math.IsNaN(degrees) && g.Direction != Angle(degrees):
		return suggest.Unknown("direction", string(g.Direction), []string{string(Horizontal), string(Vertical), string(UpperLeft), string(UpperRight)})
	case !(degrees >= 0 && degrees < 180):
		return ports.BadInput("an angle must be at least 0 and less than 180 degrees, not %g", degrees)
	case !(g.width() >= leastWidth && g.width() < narrowest):
		return ports.BadInput("a line's width must be at least %g pixels and less than the interval of %g, not %g", leastWidth, narrowest, g.width())
	case !within(g.shift(), leastShare, 1-leastShare):
		return ports.BadInput("the shift is a share of the interval, from %g to %g, as 0.25 is for a quarter, not %g", leastShare, 1-leastShare, g.Shift)
	case !within(g.contrast(), leastContrast, 1):
		return ports.BadInput("the contrast must be from %g to 1, as 0.15 is for 15%%, not %g", leastContrast, g.Contrast)
	case g.Radius != 0 && !within(math.Abs(g.Radius), leastRadius, mostRadius):
		return ports.BadInput("a radius must be from %d to %.0f pixels, of either sign, or 0 for straight lines, not %g", leastRadius, mostRadius, g.Radius)
	case g.Jitter < 0 || g.Jitter > mostSlide:
		return ports.BadInput("the jitter must be from 0 to %d pixels, not %d", mostSlide, g.Jitter)
	case g.Gap < -mostSlide || g.Gap > mostSlide:
		return ports.BadInput("the gap must be from -%d to %[1]d pixels, where a negative one is an overlap, not %d", mostSlide, g.Gap)
	case !within(g.Offset, -mostOffset, mostOffset):
		return ports.BadInput("the offset must be from -%.0f to %.0[1]f pixels, not %g", mostOffset, g.Offset)
	case len(g.Name()) > longestName:
		return ports.BadInput("the factors of %.40s... have too many digits for a folder's name", g.Name())
	}
	return cmp.Or(checkShare(g.Deleted), checkShare(g.Mixed.Keep))
}

// leastContrast leaves the lines three grey levels from their ground.
const leastContrast = 0.01

// checkShare reports a share of deleted lines, or of mixed intervals, that is out of range.
func checkShare(share float64) error {
	if share != 0 && !within(share, leastShare, 1) {
		return ports.BadInput("a share of deleted lines or of mixed intervals must be 0, or from %g to 1, as 0.2 is for 20%%, not %g", leastShare, share)
	}
	return nil
}

// within is false of NaN.
func within(value, least, most float64) bool { return value >= least && value <= most }
