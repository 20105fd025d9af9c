package terminal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/decoding"
)

// DecoderFitted prints what a decoder was fitted on.
func (p Printer) DecoderFitted(r decoding.FitResult) error {
	return p.print(r, func(words page) {
		settings := []string{r.Plugin}
		for _, name := range slices.Sorted(maps.Keys(r.Options)) {
			settings = append(settings, fmt.Sprintf("%s=%v", name, r.Options[name]))
		}
		words.row("decoder", strings.Join(settings, " "))
		words.row("samples", fmt.Sprintf("%d of %d stimuli, matched by %s", r.Samples, r.Stimuli, r.MatchedBy))
		words.row("voxels", fmt.Sprint(r.Voxels))
		words.row("units", fmt.Sprint(r.Units))
		words.row("saved in", r.Model)
	})
}

// FeaturesDecoded prints what was decoded.
func (p Printer) FeaturesDecoded(r decoding.PredictResult) error {
	return p.print(r, func(words page) {
		samples := fmt.Sprintf("%d single trials", r.Samples)
		if r.Trials > 1 {
			samples = fmt.Sprintf("%d averages of %d trials", r.Samples, r.Trials)
		}
		words.row("samples", samples)
		words.row("shape", fmt.Sprint(r.Shape))
		words.row("saved in", r.Out)
	})
}
