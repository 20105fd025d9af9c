package report

import (
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/results"
)

func tables(run results.Run) []table {
	all := []table{summaryTable(run), epochTable(run.Training), curveTable(run.Training)}
	if run.Gratings != nil {
		all = append(all, gratingTable(*run.Gratings))
	}
	return all
}

func summaryTable(run results.Run) table {
	t := table{file: "summary.csv", header: []any{"run", "backbone", "data", "seed", "measure", "pictures", "value", "low", "high"}}
	add := func(measure string, pictures int, e results.Estimate) {
		t.rows = append(t.rows, []any{run.Name, run.Model.Backbone, run.Data.Name, run.Seed, measure, pictures, e.Mean, e.Low, e.High})
	}
	add("clean", run.Clean.Total, run.Clean.Estimate())
	if g := run.Gratings; g != nil {
		add("published", g.Pictures, g.Published)
		add("moved", g.Pictures, g.Moved)
		add("difference", g.Pictures, g.Difference)
	}
	return t
}

func gratingTable(gratings results.Gratings) table {
	t := table{file: "gratings.csv", header: []any{"interval", "direction", "offset", "correct", "total", "accuracy", "low", "high", "paper", "people"}}
	for _, c := range gratings.Conditions {
		add := func(offset int, s results.Score, paper, people *float64) {
			t.rows = append(t.rows, []any{c.Interval, c.Direction, offset, s.Correct, s.Total, s.Accuracy, s.Low, s.High, paper, people})
		}
		add(0, c.Published, c.Paper, c.People)
		add(1, c.Moved, nil, nil) // others tested no moved gratings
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
