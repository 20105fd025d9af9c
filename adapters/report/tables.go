package report

import (
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/results"
)

func tables(run results.Run) []table {
	all := []table{summaryTable(run), confusionTable(run)}
	if len(run.Training.Epochs) > 0 {
		all = append(all, epochTable(run.Training), curveTable(run.Training))
	}
	if g := run.Gratings; g != nil {
		all = append(all, gratingTable("gratings.csv", *g))
		if g.Unfiltered != nil {
			all = append(all, gratingTable("unfiltered.csv", *g.Unfiltered))
		}
		if len(g.Series) > 0 {
			all = append(all, seriesTable(*g))
		}
		if g.Masks != nil {
			all = append(all, maskTable(*g.Masks))
		}
		if g.Controls != nil {
			all = append(all, controlsTable(*g.Controls))
		}
		if g.Controls != nil && len(g.Controls.Kanizsa) > 0 {
			all = append(all, kanizsaTable(g.Controls.Kanizsa))
		}
	}
	return all
}

var top5Header = []any{"top5", "top5_low", "top5_high"}

func summaryTable(run results.Run) table {
	t := table{file: "summary.csv", header: append([]any{"run", "backbone", "data", "seed", "measure", "pictures", "value", "low", "high"}, top5Header...)}
	for _, each := range append([]results.Run{run}, run.Beside...) {
		t.summarise(each)
	}
	return t
}

func (t *table) summarise(run results.Run) {
	add := func(measure string, pictures int, e results.Estimate) {
		t.rows = append(t.rows, append([]any{run.Name, run.Model.Backbone, run.Data.Name, run.Seed, measure, pictures, e.Mean, e.Low, e.High}, estimateCells(e.Top5)...))
	}
	add("clean", run.Clean.Total, run.Clean.Estimate())
	for g, prefix := run.Gratings, ""; g != nil; g, prefix = g.Unfiltered, "unfiltered_" {
		add(prefix+"published", g.Pictures, g.Published)
		if !g.ReadyMade {
			add(prefix+"moved", g.Pictures, g.Moved)
			add(prefix+"difference", g.Pictures, g.Difference)
		}
	}
	if run.Gratings == nil || run.Gratings.Controls == nil {
		return
	}
	c := run.Gratings.Controls
	if o := c.Offsets; o != nil {
		add("offsets_mean", c.Pictures, o.Mean)
		add("offsets_worst", c.Pictures, o.Worst)
		add("offsets_lowest", c.Pictures, o.Lowest.Estimate())
		add("offsets_spread", c.Pictures, o.Dependence.Spread)
	}
	if c.Curves != nil {
		add("curves_mean", c.Pictures, c.Curves.Mean)
		add("curves_lowest", c.Pictures, c.Curves.Lowest.Estimate())
	}
}

var conditionHeader = append([]any{"interval", "direction", "offset", "correct", "total", "accuracy", "low", "high", "paper", "people"}, top5Header...)

// addConditions starts each row with the given cells.
func (t *table) addConditions(conditions []results.Condition, offset float64, first ...any) {
	for _, c := range conditions {
		add := func(offset float64, s results.Score, paper, people *float64) {
			own := []any{c.Interval, c.Direction, offset, s.Correct, s.Total, s.Accuracy, s.Low, s.High, paper, people}
			t.rows = append(t.rows, slices.Concat(first, own, estimateCells(s.Estimate().Top5)))
		}
		add(offset, c.Published, c.Paper, c.People)
		if c.Moved.Total > 0 {
			add(offset+1, c.Moved, nil, nil) // others tested no moved gratings
		}
	}
}

func gratingTable(file string, gratings results.Gratings) table {
	t := table{file: file, header: conditionHeader}
	t.addConditions(gratings.Conditions, gratings.Offset)
	return t
}

func seriesTable(gratings results.Gratings) table {
	t := table{file: "series.csv", header: append([]any{"series", "share"}, conditionHeader...)}
	for _, series := range gratings.Series {
		for _, level := range series.Levels {
			t.addConditions(level.Conditions, gratings.Offset, series.Name, level.Value)
		}
	}
	return t
}

func maskTable(masks results.Masks) table {
	t := table{file: "masks.csv", header: []any{"class", "kept", "total"}}
	for _, class := range masks.Classes {
		t.rows = append(t.rows, []any{class.Class, class.Kept, class.Total})
	}
	return t
}

func confusionTable(run results.Run) table {
	t := table{file: "confusion.csv", header: []any{"measure", "truth", "answer", "count"}}
	for _, c := range confusions(run) {
		for _, cell := range c.cells {
			t.rows = append(t.rows, []any{c.form, run.Data.Classes[cell.Truth], run.Data.Classes[cell.Answer], cell.Count})
		}
	}
	return t
}

func epochTable(training results.Training) table {
	names := lossNames(training)
	t := table{file: "epochs.csv", header: stretchHeader([]any{"epoch", "chosen", "selection_accuracy"}, names)}
	for _, epoch := range training.Epochs {
		var selection *float64
		if epoch.Selection != nil {
			selection = &epoch.Selection.Accuracy
		}
		t.rows = append(t.rows, stretchRow([]any{epoch.Epoch, epoch.Epoch == training.ChosenEpoch, selection}, epoch.Stretch, names))
	}
	return t
}

func curveTable(training results.Training) table {
	names := lossNames(training)
	t := table{file: "curve.csv", header: stretchHeader([]any{"epochs"}, names)}
	for _, window := range training.Windows {
		t.rows = append(t.rows, stretchRow([]any{window.Epochs}, window.Stretch, names))
	}
	return t
}

func stretchHeader(header []any, losses []string) []any {
	header = append(header, "step", "rate", "accuracy", "loss")
	for _, name := range losses {
		header = append(header, "loss_"+name)
	}
	return header
}

func stretchRow(row []any, stretch results.Stretch, losses []string) []any {
	row = append(row, stretch.Step, stretch.Rate, stretch.Accuracy, stretch.Loss)
	for _, name := range losses {
		row = append(row, stretch.Losses[name])
	}
	return row
}

// lossNames reads the first epoch, since every stretch has the same losses.
func lossNames(training results.Training) []string {
	if len(training.Epochs) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(training.Epochs[0].Losses))
}
