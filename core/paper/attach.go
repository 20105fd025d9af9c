package paper

import "github.com/percept-vision/percept/core/results"

// Attach sets beside a run the paper's scores for the same model and data, and no others.
func Attach(run *results.Run) {
	data := run.Data.Published
	model := Identify(data, run.Model.Backbone, run.Model.Options, run.Training.LossWeights).Name
	own, human := find(data, model, 0), find(data, people, 0)
	run.Paper = nil
	if own.model != "" {
		run.Paper = &results.Paper{Model: own.model, Source: own.source, Clean: *own.at("clean")}
	}
	battery := run.Gratings
	if battery == nil {
		return
	}
	// The paper's lines are at offset 0, and its digits are found by the threshold.
	if battery.Offset != 0 || data == MNIST && battery.Masks != nil {
		return
	}
	var credits results.Credits
	cite := func(conditions []results.Condition, own, human column) {
		for i := range conditions {
			c := &conditions[i]
			if c.Paper = own.on(c.Interval, c.Direction); c.Paper != nil {
				credits.Paper = Citation + ", " + run.Paper.Source + "."
			}
			if c.People = human.on(c.Interval, c.Direction); c.People != nil {
				credits.People = PeopleCitation
			}
		}
	}
	cite(battery.Conditions, own, human)
	// Of the series, only Table 4 has its values in print.
	for _, series := range battery.Series {
		for _, level := range series.Levels {
			if series.Name == results.DeletedLines {
				cite(level.Conditions, find(data, model, level.Value), column{})
			}
		}
	}
	if battery.Credits = nil; credits != (results.Credits{}) {
		battery.Credits = &credits
	}
}
