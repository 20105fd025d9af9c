package terminal

import (
	"fmt"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/wording"
)

// DecoderFitted prints what a decoder was fitted on.
func (p Printer) DecoderFitted(r crossval.Fitted) error {
	return p.print(r, func(words page) {
		words.row("decoder", r.Plugin+" "+wording.Assignments(r.Options))
		words.row("samples", fmt.Sprintf("%d, matched with %d of the features by %s", r.Samples, r.Stimuli, r.MatchedBy))
		words.row("voxels", fmt.Sprint(r.Voxels))
		words.row("units", fmt.Sprint(r.Units))
		words.row("saved in", r.Model)
		if r.Tuning == nil {
			return
		}
		words.row()
		words.row("CANDIDATE", "VARIANCE EXPLAINED IN HELD-OUT FOLDS")
		for _, candidate := range r.Tuning.Candidates {
			words.row(wording.Assignments(candidate.Options), fmt.Sprintf("%.2f%%", 100*candidate.Explained))
		}
		words.sentences("Warning: the choice lies at the edge of those tried, so a wider list may do better: ", r.Tuning.AtEdge())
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
