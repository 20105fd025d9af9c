package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/benchmark"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

func selectionWarnings(config Config) []string {
	if config.Training.Select != results.OnTest {
		return []string{}
	}
	return []string{"The epoch was chosen on the test pictures, as ICPNet's authors did, so the scores are not those of unseen data and may be too high."}
}

// inputWarnings say when a checkpoint's normalisation was assumed, and is not the data's customary one.
func inputWarnings(network ports.Network, data Data) []string {
	differs := func(used []float64, customary float64) bool {
		return slices.ContainsFunc(used, func(value float64) bool { return value != customary })
	}
	traits := network.Traits()
	input := traits.Input
	wrong := traits.AssumedMean && differs(input.Mean, data.Mean) || traits.AssumedDeviation && differs(input.Deviation, data.Deviation)
	if !data.published() || !wrong {
		return nil
	}
	return []string{fmt.Sprintf("The checkpoint does not say how its input was normalised, so the mean %v and the deviation %v were used, where %s's customary ones are %g and %g. "+
		"If it was trained with those, these scores are wrong: give --mean and --deviation, or data.mean and data.deviation in a config.",
		input.Mean, input.Deviation, data.Name, data.Mean, data.Deviation)}
}

func sizeWarnings(size int) []string {
	if size == stimuli.PublishedSize {
		return []string{}
	}
	return []string{fmt.Sprintf("The gratings are %d pixels wide, not %d, so their scores are not comparable with published ones.", size, stimuli.PublishedSize)}
}

// warnings say how the gratings differ from published ones.
func (g *gratings) warnings(data Data) []string {
	warnings := sizeWarnings(g.set.Size)
	add := func(holds bool, format string, args ...any) {
		if holds {
			warnings = append(warnings, fmt.Sprintf(format, args...))
		}
	}
	if g.set.ReadyMade() {
		add(true, "The gratings are ready-made, so they have no moved form, and nothing here shows whether the score depends on where the lines fall.")
		add(g.set.Offset != 0, "They were exported at offset %g, so their lines are not where the published ones are.", g.set.Offset)
		for _, warning := range g.inherited {
			add(!slices.Contains(warnings, warning), "%s", warning)
		}
		return warnings
	}
	dark, source, offered := g.polarity == stimuli.DarkFigure, thresholdMasks, 0
	if g.masks != nil {
		source = g.masks.Source
		for _, class := range g.masks.Classes {
			offered += class.Total
		}
	}
	add(g.set.Offset != 0, "The lines are at offset %g, where the published ones are at 0.", g.set.Offset)
	add(dark && source != results.FolderMasks, "The pictures have a light ground, so their dark part is the gratings' figure.")
	add(dark && source == results.FolderMasks, "The masks have a light ground, so their dark part is the gratings' figure.")
	add(source == results.OtsuMasks, "The figures are masks by Otsu's method, of which the automatic filter kept %d of %d.", len(g.kept), offered)
	add(source == results.FolderMasks, "The figures are the folder's masks. %d of %d pictures have one, and the others are left out of the gratings.", len(g.kept), offered)
	add(data.Fashion, "These gratings are not the 8,916 of the ICPNet paper's AG-Fashion-MNIST, whose masks came from SAM, Otsu's method and a pass by hand, "+
		"so scores on the two sets are not directly comparable.")
	return warnings
}

func meanWarnings(conditions []stimuli.Grating) []string {
	for _, condition := range conditions {
		if !condition.Published() {
			return []string{fmt.Sprintf("The mean covers conditions beyond the 24 published ones, such as %s, so it is not comparable with published means.", condition.Name())}
		}
	}
	return nil
}

// categoryWarnings say how an ImageNet model was tested.
func categoryWarnings(hasClean, cleanInverted, hasGratings bool) []string {
	warnings := []string{"The model's 1,000 classes were taken to be ImageNet's, in its order, and mapped to 16 categories: " +
		"the answer is the one whose members have the highest mean softmax probability. Chance is 6.25%."}
	if cleanInverted {
		warnings = append(warnings, "The silhouettes were shown inverted, white on black, as Fan and Zeng showed them.")
	} else if hasClean {
		warnings = append(warnings, "The pictures are not black silhouettes on white, so they were shown as they are, and not inverted.")
	}
	if hasGratings {
		warnings = append(warnings, "The gratings were shown inverted, as black lines on white, as Fan and Zeng showed them.")
	}
	return warnings
}

func movedWarnings(battery results.Gratings) []string {
	change := battery.Difference
	if change.Low <= 0 && change.High >= 0 || math.Abs(change.Mean) < benchmark.TrivialMean {
		return nil
	}
	return []string{fmt.Sprintf("The grating score depends on where the lines fall: moving them by one pixel takes it from %.1f%% to %.1f%%, "+
		"which is beyond sampling error (paired difference %+.1f points, 95%% interval %+.1f to %+.1f).",
		100*battery.Published.Mean, 100*battery.Moved.Mean, 100*change.Mean, 100*change.Low, 100*change.High)}
}
