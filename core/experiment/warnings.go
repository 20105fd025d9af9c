package experiment

import (
	"fmt"

	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
)

func selectionWarnings(config Config) []string {
	if config.Training.Select != results.OnTest {
		return []string{}
	}
	return []string{"The epoch was chosen on the test pictures, as ICPNet's authors did, so the scores are not those of unseen data and may be too high."}
}

func sizeWarnings(size int) []string {
	if size == stimuli.PublishedSize {
		return []string{}
	}
	return []string{fmt.Sprintf("The gratings are %d pixels wide, not %d, so their scores are not comparable with published ones.", size, stimuli.PublishedSize)}
}

func polarityWarnings(battery results.Gratings) []string {
	if !battery.DarkFigures {
		return nil
	}
	return []string{"The pictures have a light ground, so their dark part is the gratings' figure. The clean score takes them as they are."}
}

func offsetWarnings(battery results.Gratings) []string {
	change := battery.Difference
	if change.Low <= 0 && change.High >= 0 {
		return nil
	}
	return []string{fmt.Sprintf("The grating score depends on where the lines fall: moving them by one pixel takes it from %.1f%% to %.1f%%, "+
		"which is beyond sampling error (paired difference %+.1f points, 95%% interval %+.1f to %+.1f).",
		100*battery.Published.Mean, 100*battery.Moved.Mean, 100*change.Mean, 100*change.Low, 100*change.High)}
}
