package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/pipeline"
)

// quantity gives a value at a place, if there is one.
type quantity func(findings.Place) (float64, bool)

type shareKey struct {
	findings.Place
	real                  bool
	inducers              int
	configuration, region string
}

type surfaceKey struct {
	findings.Place
	family, role, configuration, regression string
}

func (v findingsView) share(isReal bool, inducers int, configuration, region string) quantity {
	return func(place findings.Place) (float64, bool) {
		p, found := v.shares[shareKey{place, isReal, inducers, configuration, region}]
		return p.Share, found
	}
}

func (v findingsView) surface(family, role, configuration, regression string) quantity {
	return func(place findings.Place) (float64, bool) {
		c, found := v.surfaces[surfaceKey{place, family, role, configuration, regression}]
		return c.Mean.Mean, found
	}
}

// condition is one series of a chart by area.
type condition struct {
	name string
	quantity
}

// conditionOffset is within the left half of an area's column.
func conditionOffset(i, conditions int) float64 {
	return -0.35 + 0.38*(float64(i)+0.5)/float64(conditions)
}

// byArea draws each condition pooled, with its subjects beside it, and then the first condition's baselines.
func (v findingsView) byArea(title string, conditions ...condition) chart {
	c := chart{Title: title, X: axis{from: -0.5, to: float64(len(v.areas)) - 0.5}}
	for x, area := range v.areas {
		c.X.Ticks = append(c.X.Ticks, tick{float64(x), area})
	}
	points := func(q quantity, subject string, source pipeline.Source, offset float64) (line []point) {
		for x, area := range v.areas {
			if y, found := q(findings.Place{Subject: subject, Area: source.Area(area)}); found {
				line = append(line, point{X: float64(x) + offset, Y: y})
			}
		}
		return line
	}
	subjects := series{Name: "Each subject", Style: "subject", Marked: true}
	for i, each := range conditions {
		offset := conditionOffset(i, len(conditions))
		c.add(series{Name: each.name, Style: []string{"published", "moved", settingStyle(2)}[i], Marked: true, Points: points(each.quantity, "", pipeline.Decoded, offset)})
		for s := 0; s < len(v.Subjects) && len(v.Subjects) > 1; s++ {
			spread := 0.08 * ((float64(s)+0.5)/float64(len(v.Subjects)) - 0.5)
			subjects.Points = append(subjects.Points, points(each.quantity, v.Subjects[s], pipeline.Decoded, offset+spread)...)
		}
	}
	c.add(subjects)
	for i, source := range []pipeline.Source{pipeline.Noise, pipeline.Shuffled, pipeline.True, pipeline.TrainingMean} {
		c.add(series{Name: capitalise(source.Words()), Style: string(source), Marked: true, Points: points(conditions[0].quantity, "", source, 0.09+0.07*float64(i))})
	}
	return c
}

// drawable leaves out charts with no points, and gives the others their axis.
func drawable(y func([]series) axis, charts ...chart) []chart {
	charts = slices.DeleteFunc(charts, func(c chart) bool { return len(c.Series) == 0 })
	for i := range charts {
		charts[i].Y = y(charts[i].Series)
	}
	return charts
}

// LineCharts are as Figures 3C to 3F.
func (v findingsView) LineCharts() []chart {
	whole := func(isReal bool, inducers int, configuration string) quantity {
		return v.share(isReal, inducers, configuration, findings.Whole)
	}
	angles := v.byArea("By the angle between line and inducers", condition{"90°", whole(false, 19, "difference-90")}, condition{"45°", whole(false, 19, "difference-45")})
	if x := slices.IndexFunc(v.areas, func(area string) bool { return strings.EqualFold(area, "VC") }); x >= 0 && len(angles.Series) > 0 {
		angles.add(series{Name: "The paper", Style: "paper", Marked: true, Points: []point{
			{X: float64(x) + conditionOffset(0, 2), Y: findings.ShareInPaper(90)}, {X: float64(x) + conditionOffset(1, 2), Y: findings.ShareInPaper(45)},
		}})
	}
	return drawable(func([]series) axis { return accuracyAxis() },
		v.byArea("By region (Figures 3E, 3F)", condition{"Whole picture", whole(false, 19, findings.Pooled)},
			condition{"Disks on the line", v.share(false, 19, findings.Pooled, findings.IllusoryDisks)}, condition{"Other disks", v.share(false, 19, findings.Pooled, findings.OtherDisks)}),
		angles,
		v.byArea("By the number of inducers, at 90° (Figure 3D)",
			condition{"19", whole(false, 19, "difference-90")}, condition{"9", whole(false, 9, "difference-90")}, condition{"3", whole(false, 3, "difference-90")}),
		v.byArea("Illusory and real lines", condition{"Illusory", whole(false, 19, findings.Pooled)}, condition{"Real", whole(true, 19, findings.Pooled)}),
	)
}

func (v findingsView) againstControl(title, family, configuration string) chart {
	return v.byArea(title, condition{"Illusion", v.surface(family, illusion.Illusion, configuration, findings.WithStimulus)},
		condition{"Control", v.surface(family, illusion.Control, configuration, findings.WithStimulus)})
}

// ColourCharts are as Figures 4E, 4F, 4I and 4J.
func (v findingsView) ColourCharts() []chart {
	againstReal := func(title, family string) chart {
		return v.byArea(title, condition{"Illusion", v.surface(family, illusion.Illusion, findings.Pooled, findings.SurfaceAlone)},
			condition{"Real surface", v.surface(family, illusion.Positive, findings.Pooled, findings.SurfaceAlone)})
	}
	return drawable(rangeOf,
		v.againstControl("Ehrenstein and its control (Figure 4E)", illusion.Ehrenstein, findings.Pooled), v.againstControl("Varin and its control (Figure 4F)", illusion.Varin, findings.Pooled),
		againstReal("Ehrenstein and a real surface (Figure 4I)", illusion.Ehrenstein), againstReal("Varin and a real surface (Figure 4J)", illusion.Varin),
	)
}

// ConfigurationCharts has one for each of Ehrenstein's figures.
func (v findingsView) ConfigurationCharts() []chart {
	var charts []chart
	for _, s := range illusion.All() {
		if s.Family == illusion.Ehrenstein && s.Role == illusion.Illusion {
			charts = append(charts, v.againstControl("Ehrenstein, "+strings.ReplaceAll(s.Configuration, "-", " "), s.Family, s.Configuration))
		}
	}
	return drawable(rangeOf, charts...)
}

// rose is a polar histogram on half a disk of radius 1, with the inducers' orientation to the right.
type rose struct {
	Title, Area string
	IsBaseline  bool
	findings.Proportion
	// Illusory is the illusory line's angle from the inducers.
	Illusory int
}

func polar(radius, degrees float64) string {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return fmt.Sprintf("%.3f %.3f", radius*cos, -radius*sin)
}

// Wedges has a path whose areas are as the counts, with the fullest bin at the rim.
func (r rose) Wedges() string {
	var path strings.Builder
	for bin, count := range r.Histogram {
		if count > 0 {
			radius, middle := math.Sqrt(float64(count)/float64(slices.Max(r.Histogram))), float64(bin*findings.BinWidth)
			fmt.Fprintf(&path, "M0 0L%sA%.3f %.3f 0 0 0 %sZ", polar(radius, middle-findings.BinWidth/2.0), radius, radius, polar(radius, middle+findings.BinWidth/2.0))
		}
	}
	return path.String()
}

// Line is the path of the illusory orientation.
func (r rose) Line() string { return "M0 0L" + polar(1.12, float64(r.Illusory)) }

// roseRow is the histograms of one condition.
type roseRow struct {
	Title string
	// InPaper is 0 where the paper's text has no share.
	InPaper float64
	Roses   []rose
}

// Roses pools the subjects: each area, and then the first area's baselines.
func (v findingsView) Roses() (rows []roseRow) {
	for _, c := range []struct {
		title                string
		isReal               bool
		inducers, difference int
	}{
		{"Illusory line at 90°", false, 19, 90}, {"Illusory line at 45°", false, 19, 45},
		{"9 inducers", false, 9, 90}, {"3 inducers", false, 3, 90}, {"Real line at 90°", true, 19, 90}, {"Real line at 45°", true, 19, 45},
	} {
		row := roseRow{Title: c.title}
		if !c.isReal && c.inducers == 19 {
			row.InPaper = findings.ShareInPaper(c.difference)
		}
		add := func(title string, source pipeline.Source, area string) {
			if p, found := v.shares[shareKey{findings.Place{Area: source.Area(area)}, c.isReal, c.inducers, fmt.Sprint("difference-", c.difference), findings.Whole}]; found {
				row.Roses = append(row.Roses, rose{title, area, source != pipeline.Decoded, p, c.difference})
			}
		}
		for _, area := range v.areas {
			add("", pipeline.Decoded, area)
		}
		add("noise", pipeline.Noise, v.areas[0])
		if add("shuffled", pipeline.Shuffled, v.areas[0]); row.Roses != nil {
			rows = append(rows, row)
		}
	}
	return rows
}
