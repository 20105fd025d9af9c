package paper

import (
	"fmt"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
)

// The scale of the paper's experiments.
const (
	Width  = 64
	Epochs = 100

	TrainPictures, testPictures = 60_000, 10_000
)

// Shortfalls lists how a run is of another scale than the paper's, such as "32 px, not 224".
func Shortfalls(run results.Run) []string {
	var found []string
	differs := func(format string, ours, theirs any) {
		if fmt.Sprint(ours) != fmt.Sprint(theirs) {
			found = append(found, fmt.Sprintf(format+", not %v", ours, theirs))
		}
	}
	differs("%v px", run.Model.Size, stimuli.PublishedSize)
	if width, ok := run.Model.Options["width"]; ok {
		differs("width %v", width, Width)
	}
	if blocks, ok := run.Model.Options["blocks"]; ok && fmt.Sprint(blocks) != "0" {
		found = append(found, fmt.Sprintf("blocks limited to %v a stage", blocks))
	}
	if epochs := len(run.Training.Epochs); epochs > 0 {
		differs(map[bool]string{true: "%v epoch", false: "%v epochs"}[epochs == 1], epochs, Epochs)
		differs("%v training pictures", run.Data.Train+run.Data.Validation, TrainPictures)
	}
	differs("%v test pictures", run.Data.Test, testPictures)
	if run.Gratings != nil && !run.Gratings.ReadyMade && offered(*run.Gratings) < run.Data.Test {
		found = append(found, fmt.Sprintf("gratings from only %d of them", offered(*run.Gratings)))
	}
	return found
}

// offered counts the pictures of a battery before any was left out for its mask.
func offered(battery results.Gratings) (count int) {
	if battery.Masks == nil {
		return battery.Pictures
	}
	for _, class := range battery.Masks.Classes {
		count += class.Total
	}
	return count
}
