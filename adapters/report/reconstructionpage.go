package report

import (
	"html/template"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/pipeline"
)

// reconstructionPage is what a reconstruction study's template reads.
type reconstructionPage struct {
	pipeline.Results
	Config string
}

// PixelRules is empty: a gallery's pictures have one width, whatever their size.
func (reconstructionPage) PixelRules() template.CSS { return "" }

// AllWarnings has the decoding's first.
func (p reconstructionPage) AllWarnings() []string {
	return slices.Concat(p.Decoding.Warnings, p.Warnings)
}

// sheet is one grid of pictures: a column for each stimulus.
type sheet struct {
	Title   string
	Columns []sheetColumn
	Rows    []sheetRow
}

type sheetColumn struct{ Label, Caption string }

// sheetRow has nil where there is no picture.
type sheetRow struct {
	Title, Area string
	IsBaseline  bool
	Pictures    []*picture.Picture
}

// sheetOf gives the title of a stimulus's grid, which also sets their order, and its caption there.
func sheetOf(label string) (sheet int, caption string) {
	s, known := illusion.InName(label)
	role := map[string]string{illusion.Illusion: "illusion", illusion.Control: "control", illusion.Positive: "real", illusion.ExtraPositive: "real", illusion.ExtraControl: "other"}[s.Role]
	switch {
	case !known:
		return 4, ""
	case s.Family == illusion.Lines && s.Inducers == 19:
		return 0, role
	case s.Family == illusion.Lines && s.Role == illusion.Positive:
		return 1, role
	case s.Family == illusion.Lines:
		return 1, count(s.Inducers) + " lines"
	case s.Family == illusion.Ehrenstein:
		return 2, role
	}
	return 3, role
}

// Sheets sets each reconstruction below its stimulus and the one from true features, and above the baselines.
func (p reconstructionPage) Sheets(gallery pipeline.Gallery) (sheets []sheet) {
	others := "Other test pictures"
	if p.Simulation != nil {
		others = "Generated test scenes, in place of natural pictures"
	}
	for number, title := range []string{"Illusory and real lines", "Fewer inducers", "Neon colour: Ehrenstein", "Neon colour: Varin", others} {
		columns := slices.DeleteFunc(slices.Clone(gallery.Columns), func(c *pipeline.Column) bool {
			own, _ := sheetOf(c.Label)
			return own != number
		})
		if len(columns) > 0 {
			sheets = append(sheets, p.sheet(title, columns))
		}
	}
	return sheets
}

func (p reconstructionPage) sheet(title string, columns []*pipeline.Column) sheet {
	if _, known := illusion.InName(columns[0].Label); known {
		slices.SortFunc(columns, func(a, b *pipeline.Column) int { return strings.Compare(a.Label, b.Label) })
	}
	s := sheet{Title: title, Rows: []sheetRow{{Title: "Stimulus"}}}
	for _, c := range columns {
		_, caption := sheetOf(c.Label)
		s.Columns, s.Rows[0].Pictures = append(s.Columns, sheetColumn{c.Label, caption}), append(s.Rows[0].Pictures, c.Picture)
	}
	add := func(source pipeline.Source, area string, trial int) {
		row := sheetRow{Title: capitalise(source.Words()), Area: area, IsBaseline: source != pipeline.Decoded, Pictures: make([]*picture.Picture, len(columns))}
		if source == pipeline.Decoded && p.Simulation != nil {
			row.Title = "Simulated activity"
		}
		for i, c := range columns {
			if made := c.Made[source.Area(area)]; trial < len(made) {
				row.Pictures[i] = &made[trial]
			}
		}
		if slices.ContainsFunc(row.Pictures, func(made *picture.Picture) bool { return made != nil }) {
			s.Rows = append(s.Rows, row)
		}
	}
	areas := p.Decoding.Areas
	add(pipeline.True, "", 0)
	for _, area := range areas {
		for trial := range max(1, shownTrials/len(areas)) {
			add(pipeline.Decoded, area, trial)
		}
	}
	add(pipeline.Noise, areas[0], 0)
	add(pipeline.Shuffled, areas[0], 0)
	add(pipeline.TrainingMean, "", 0)
	return s
}

// shownTrials are shared among the areas, each of which has at least one.
const shownTrials = 4
