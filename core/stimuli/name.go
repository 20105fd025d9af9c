package stimuli

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// Name is the condition's name: "ag_i4_hor" as in the published data, "ag_i7.5_a30_w2_dark" with
// another look, "ag_i6_ul_del20" with 20% of the lines deleted, or "ag_i10_ur_p70_i12" with
// I=(10, 12), P=(0.7, 0.3). The offset and the seed are no part of it.
func (g Grating) Name() string {
	name := "ag_i" + decimal(g.Interval) + "_" + g.Variant()
	if g.Deleted != 0 {
		name += fmt.Sprintf("_del%.6g", 100*g.Deleted)
	}
	if g.Mixed != (Mixture{}) {
		name += fmt.Sprintf("_p%.6g_i%s", 100*g.Mixed.Keep, decimal(g.Mixed.Interval))
	}
	return name
}

// Variant is the part of the name that gives the direction and the look, such as "hor" or "a30_w2".
func (g Grating) Variant() string {
	variant := string(g.Direction)
	add := func(mark string, value, published float64) {
		if value != published {
			variant += "_" + mark + decimal(value)
		}
	}
	add("w", g.width(), PublishedWidth)
	add("s", g.shift(), PublishedShift)
	add("c", g.contrast(), PublishedContrast)
	if g.Dark {
		variant += "_dark"
	}
	add("r", g.Radius, 0)
	add("j", float64(g.Jitter), 0)
	add("g", float64(g.Gap), 0)
	return variant
}

// decimal has the fewest digits that read back as the same number.
func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

var gratingName = regexp.MustCompile(strings.ReplaceAll(
	`^ag_i#_(hor|ver|ul|ur|a#)(?:_w#)?(?:_s#)?(?:_c#)?(_dark)?(?:_r#)?(?:_j#)?(?:_g#)?(?:_del#)?(?:_p#_i#)?$`, "#", `(-?\d+(?:\.\d+)?)`))

// ParseName is the inverse of Name, in any letter case. It also takes a name that spells out a
// published value, such as "ag_i8_a90_w1". The grating has passed Check.
func ParseName(name string) (Grating, error) {
	parts := gratingName.FindStringSubmatch(strings.ToLower(name))
	if parts == nil {
		return Grating{}, ports.BadInput("%.80q is not a condition's name, such as ag_i8_hor, or ag_i7.5_a30_w2_s0.25_c0.5_dark_r112_j2_g-4_del20 "+
			"with any of its parts after the second left out", name)
	}
	// A part that is absent reads as 0.
	number := func(text string) float64 {
		value, _ := strconv.ParseFloat(text, 64)
		return value
	}
	g := Grating{
		Interval: number(parts[1]), Direction: Direction(parts[2]),
		Look:    Look{Width: number(parts[4]), Shift: number(parts[5]), Contrast: number(parts[6]), Dark: parts[7] != "", Radius: number(parts[8])},
		Deleted: number(parts[11] + "e-2"), Mixed: Mixture{Interval: number(parts[13]), Keep: number(parts[12] + "e-2")},
	}
	if parts[3] != "" {
		g.Direction = Angle(number(parts[3]))
	}
	var faults [2]error
	g.Jitter, faults[0] = strconv.Atoi(cmp.Or(parts[9], "0"))
	g.Gap, faults[1] = strconv.Atoi(cmp.Or(parts[10], "0"))
	if faults != [2]error{} {
		return g, ports.BadInput("%.80s: the jitter and the gap are whole numbers of pixels", name)
	}
	for _, at := range []int{4, 5, 6, 13} {
		if parts[at] != "" && number(parts[at]) == 0 {
			return g, ports.BadInput("%.80s: no width, shift, contrast or interval can be 0", name)
		}
	}
	if err := g.Check(); err != nil {
		return g, fmt.Errorf("%.80s: %w", name, err)
	}
	return g, nil
}
