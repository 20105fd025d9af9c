package paper

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
)

// The scale of the paper's experiments.
const (
	Width  = 64
	Epochs = 100

	TrainPictures, testPictures = 60_000, 10_000
)

// ScaledDown says how a run is smaller than the paper's of the same model, as in "32 px, not 224;
// 1 epoch, not 100". It is empty if the run is not, or if the paper has no such run.
func ScaledDown(run results.Run) string {
	if run.Paper == nil {
		return ""
	}
	var found []string
	below := func(format string, ours, theirs int) {
		if ours < theirs {
			found = append(found, fmt.Sprintf(format+", not %d", ours, theirs))
		}
	}
	below("%d px", run.Model.Size, stimuli.PublishedSize)
	if width, err := strconv.Atoi(fmt.Sprint(run.Model.Options["width"])); err == nil {
		below("width %d", width, Width)
	}
	if blocks, ok := run.Model.Options["blocks"]; ok && fmt.Sprint(blocks) != "0" {
		found = append(found, fmt.Sprintf("blocks limited to %v a stage", blocks))
	}
	if epochs := len(run.Training.Epochs); epochs > 0 {
		below(map[bool]string{true: "%d epoch", false: "%d epochs"}[epochs == 1], epochs, Epochs)
		below("%d training pictures", run.Data.Train+run.Data.Validation, TrainPictures)
	}
	below("%d test pictures", run.Data.Test, testPictures)
	if run.Gratings != nil && !run.Gratings.ReadyMade && offered(*run.Gratings) < run.Data.Test {
		found = append(found, fmt.Sprintf("gratings from only %d test pictures", offered(*run.Gratings)))
	}
	return strings.Join(found, "; ")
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
