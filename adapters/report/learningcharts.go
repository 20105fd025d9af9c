package report

import "github.com/percept-vision/percept/core/results"

// Learning charts the accuracy, and each loss on a scale of its own.
func (p page) Learning() []chart {
	training := p.Training
	if len(training.Windows) == 0 {
		return nil
	}
	epochs := roundAxis("Epochs", 0, training.Windows[len(training.Windows)-1].Epochs)
	curve := func(read func(results.Window) float64) series {
		s := series{Name: "Training", Style: "training", Joined: true, Marked: len(training.Windows) == 1}
		for _, window := range training.Windows {
			s.Points = append(s.Points, point{X: window.Epochs, Y: read(window)})
		}
		return s
	}

	accuracy := chart{Title: "Accuracy", X: epochs, Y: accuracyAxis(), Chance: p.Chance()}
	accuracy.add(curve(func(w results.Window) float64 { return w.Accuracy }))
	selection := series{Name: "Validation", Style: "selection", Joined: true}
	if training.ChosenOn == results.OnTest {
		selection.Name = "Test"
	}
	chosen := series{Name: "Chosen epoch", Style: "chosen", Marked: true}
	for _, epoch := range training.Epochs {
		if epoch.Selection == nil {
			continue
		}
		at := point{X: float64(epoch.Epoch), Y: epoch.Selection.Accuracy}
		selection.Points = append(selection.Points, at)
		if epoch.Epoch == training.ChosenEpoch {
			chosen.Points = append(chosen.Points, at)
		}
	}
	selection.Marked = len(selection.Points) <= 20
	accuracy.add(selection)
	accuracy.add(chosen)

	charts := []chart{accuracy}
	for _, name := range lossNames(training) {
		loss := curve(func(w results.Window) float64 { return w.Losses[name] })
		low, high := 0.0, 0.0
		for _, at := range loss.Points {
			low, high = min(low, at.Y), max(high, at.Y)
		}
		charts = append(charts, chart{Title: "Loss: " + name, X: epochs, Y: roundAxis("", low, high), Series: []series{loss}})
	}
	return charts
}
