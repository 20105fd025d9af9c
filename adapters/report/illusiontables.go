package report

import (
	"slices"
	"strconv"

	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/measure"
	"github.com/percept-vision/percept/core/stats"
	"github.com/percept-vision/percept/core/tuning"
)

// WriteStimuli writes the table that says what each illusion stimulus is. Surface names the file of an expected surface.
func WriteStimuli(folder *newfolder.Folder, surface func(illusion.Stimulus) string) error {
	t := table{file: "stimuli.csv", header: []any{"name", "family", "role", "configuration", "illusion", "control", "positive_control", "inducer", "illusory", "inducers", "surface"}}
	for _, s := range illusion.All() {
		particulars := []any{"", "", "", surface(s)}
		if s.Geometry != nil {
			particulars = []any{s.Inducer, s.Illusory, s.Inducers, ""}
		}
		t.rows = append(t.rows, append([]any{s.Name, s.Family, s.Role, s.Configuration, s.Illusion, s.Control, s.Positive}, particulars...))
	}
	return saveNew(folder, []table{t})
}

// WriteFindings fills a new or empty folder with an analysis of reconstructions.
func WriteFindings(path string, f findings.Findings, trials []findings.Trial) error {
	return newfolder.Fill(path, func(folder *newfolder.Folder) error {
		return saveNew(folder, findingsTables(f, trials), asJSON("findings.json", f))
	})
}

// WriteTuning fills a new or empty folder with an analysis of units.
func WriteTuning(path string, results tuning.Results) error {
	return newfolder.Fill(path, func(folder *newfolder.Folder) error {
		return saveNew(folder, []table{orientationTuningTable(results.Orientation), colourTuningTable(results.Colour)}, asJSON("units.json", results))
	})
}

func findingsTables(f findings.Findings, trials []findings.Trial) []table {
	coefficients := table{file: "coefficients.csv", header: []any{"subject", "area", "family", "role", "configuration", "regression", "trials", "mean", "low", "high"}}
	for _, c := range f.Coefficients {
		coefficients.rows = append(coefficients.rows, []any{c.Subject, c.Area, c.Family, c.Role, c.Configuration, c.Regression, c.Trials, c.Mean.Mean, c.Low, c.High})
	}
	verdicts := table{file: "verdicts.csv", header: []any{"subject", "area", "family", "baselines", "guarded", "within_chance", "p", "found"}}
	for _, v := range f.Verdicts {
		verdicts.rows = append(verdicts.rows, []any{v.Subject, v.Area, v.Family, v.Baselines, v.Guarded, v.WithinChance, v.P, v.Found})
	}
	return append(trialTables(trials), proportionTable(f.Proportions), coefficients, contrastTable(f.Tests), verdicts)
}

func trialTables(trials []findings.Trial) []table {
	identity := []any{"subject", "area", "stimulus", "trial", "file"}
	lines := table{file: "line-trials.csv", header: slices.Clone(identity)}
	for _, disk := range []string{"global", "illusory_disk_1", "illusory_disk_2", "other_disk_1", "other_disk_2"} {
		lines.header = append(lines.header, disk, disk+"_closer", disk+"_rim")
	}
	colours := table{file: "colour-trials.csv", header: slices.Concat(identity, []any{"beta_surface", "beta_stimulus", "beta_surface_alone"})}
	for _, t := range trials {
		row := []any{t.Subject, t.Area, t.Stimulus.Name, t.Number, t.File}
		if t.Stimulus.Family != illusion.Lines {
			colours.rows = append(colours.rows, append(row, t.Colour.Surface, t.Colour.Stimulus, t.Colour.Alone))
			continue
		}
		for _, r := range slices.Concat([]measure.Reading{t.Line.Reading}, t.Line.IllusoryDisks, t.Line.OtherDisks) {
			degrees := ""
			if r.Orientation != nil {
				degrees = strconv.Itoa(*r.Orientation)
			}
			row = append(row, degrees, r.Closer, r.Rim)
		}
		lines.rows = append(lines.rows, row)
	}
	return []table{lines, colours}
}

func proportionTable(proportions []findings.Proportion) table {
	t := table{file: "proportions.csv", header: []any{"subject", "area", "real", "inducers", "configuration", "region", "readings", "illusory", "inducer", "blank", "rim", "share"}}
	for degrees := 0; degrees < 180; degrees += findings.BinWidth {
		t.header = append(t.header, "bin_"+strconv.Itoa(degrees))
	}
	for _, p := range proportions {
		row := []any{p.Subject, p.Area, p.Real, p.Inducers, p.Configuration, p.Region, p.Readings, p.Illusory, p.Inducer, p.Blank, p.Rim, p.Share}
		for _, count := range p.Histogram {
			row = append(row, count)
		}
		t.rows = append(t.rows, append(row, slices.Repeat([]any{""}, len(t.header)-len(row))...))
	}
	return t
}

func contrastTable(tests []findings.Test) table {
	t := table{file: "tests.csv", header: []any{
		"subject", "area", "family", "contrast", "baseline", "first_count", "first_mean", "second_count", "second_mean",
		"z", "t", "freedom", "p_paper", "p_permutation", "p_holm", "significant",
	}}
	for _, test := range tests {
		paper := []any{"", "", "", ""}
		if r := test.Paper; r != nil && test.Family == illusion.Lines {
			paper = []any{r.Statistic, "", "", r.P}
		} else if r != nil {
			paper = []any{"", r.Statistic, r.Freedom, r.P}
		}
		sides := []any{test.Subject, test.Area, test.Family, test.Contrast, test.Baseline, test.First.Count, test.First.Mean, test.Second.Count, test.Second.Mean}
		t.rows = append(t.rows, slices.Concat(sides, paper, []any{test.Permuted, test.Holm, test.Significant}))
	}
	return t
}

func orientationTuningTable(layers []tuning.Orientation) table {
	t := table{file: "orientation.csv", header: []any{"layer", "units", "chosen", "pattern", "agreement", "from_preferred", "activation", "low", "high"}}
	for _, l := range layers {
		for i, curve := range []*tuning.Curve{l.Unbroken, l.Illusion, l.Positive} {
			pattern := []string{"unbroken", illusion.Illusion, illusion.Positive}[i]
			for step := 0; curve != nil && step < len(curve.Activations); step++ {
				a := curve.Activations[step]
				t.rows = append(t.rows, []any{l.Layer, l.Units, l.Chosen, pattern, curve.Agreement.Mean, step * illusion.OrientationStep, a.Mean, a.Low, a.High})
			}
		}
	}
	return t
}

func colourTuningTable(layers []tuning.Colour) table {
	t := table{file: "colour.csv", header: []any{"layer", "configuration", "units", "selective", "chosen", "role", "activation", "low", "high"}}
	for _, l := range layers {
		for i, a := range []*stats.Mean{l.Illusion, l.Control, l.Positive} {
			if role := []string{illusion.Illusion, illusion.Control, illusion.Positive}[i]; a != nil {
				t.rows = append(t.rows, []any{l.Layer, l.Configuration, l.Units, l.Selective, l.Chosen, role, a.Mean, a.Low, a.High})
			}
		}
	}
	return t
}
