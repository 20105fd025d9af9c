package decoding

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/wording"
	"github.com/percept-vision/percept/ports"
)

// PredictRequest asks for the features that a decoder reads from brain activity.
type PredictRequest struct {
	Model, Brain, Out string
	// ROI and LabelKey are the decoder's own unless they are given.
	ROI      *string
	LabelKey string
	// Average decodes the mean of each stimulus's trials.
	Average bool
}

// PredictResult describes decoded features that have been saved.
type PredictResult struct {
	Out     string `json:"out"`
	Samples int    `json:"samples"`
	Shape   []int  `json:"shape"`
	// Trials is the number averaged in each sample.
	Trials int `json:"trials"`
	// Trained lists the stimuli that the decoder was fitted on too.
	Trained  []string `json:"stimuli_in_training"`
	Warnings []string `json:"warnings"`
}

// Predict decodes all the samples, and saves the features.
func (l Lab) Predict(ctx context.Context, request PredictRequest) (PredictResult, error) {
	result := PredictResult{Out: request.Out, Trained: []string{}, Warnings: []string{}}
	model, err := l.Decoders.OpenDecoder(ctx, request.Model)
	if err != nil {
		return result, err
	}
	roi := *cmp.Or(request.ROI, &model.ROI)
	brain, err := l.Files.OpenBrain(ctx, request.Brain)
	if err != nil {
		return result, err
	}
	defer brain.Close()
	area, err := fittedArea(model.DecoderInfo, brain, roi)
	if err != nil {
		return result, fmt.Errorf("%s and %s: %w", request.Model, request.Brain, err)
	}
	samples, err := result.plan(model.DecoderInfo, brain, request)
	if err != nil {
		return result, fmt.Errorf("%s: %w", request.Brain, err)
	}
	out, err := l.Files.CreateFeatures(request.Out, ports.FeatureLayout{Samples: result.Samples, Labels: samples.Labels, Shape: model.Shape})
	if err != nil {
		return result, err
	}
	defer out.Close()
	activity, err := ReadActivity(ctx, brain, samples.Rows, area)
	if err != nil {
		return result, err
	}
	task, first := l.Progress.Start("Decoding", model.Units()), 0
	defer task.End()
	for units, err := range model.Blocks {
		if err != nil {
			return result, err
		}
		if err := out.WriteUnits(first, activity.Predict(units).Values); err != nil {
			return result, err
		}
		first += units.Len()
		task.Advance(units.Len())
	}
	return result, out.Commit(ctx)
}

// fittedArea refuses other voxels than the decoder's.
func fittedArea(model ports.DecoderInfo, brain ports.Brain, roi string) ([]int, error) {
	area, err := brain.Select(roi)
	name := func(roi string) string { return cmp.Or(roi, "all") }
	switch {
	case err != nil && roi == model.ROI && roi != "":
		return nil, fmt.Errorf("the decoder was fitted on %s; if the brain data holds those voxels alone, give an empty ROI: %w", roi, err)
	case err != nil:
		return nil, err
	case len(area) != model.Voxels:
		return nil, ports.BadInput("the decoder was fitted on %d voxels (%s), and the brain data has %d (%s)", model.Voxels, name(model.ROI), len(area), name(roi))
	}
	site, err := Locate(brain, area)
	if err != nil {
		return nil, err
	}
	if err := SameVoxels(model.Site, site); err != nil {
		return nil, fmt.Errorf("the decoder was fitted on other voxels: %w", err)
	}
	return area, nil
}

// plan decides what to decode, and notes it in the result.
func (r *PredictResult) plan(model ports.DecoderInfo, brain ports.Brain, request PredictRequest) (samples TestSamples, err error) {
	if request.LabelKey == "" && slices.Contains(brain.Keys(), model.LabelKey) {
		request.LabelKey = model.LabelKey
	}
	_, labels, err := Labels(brain, request.LabelKey)
	switch rows := lists.Sequence(brain.Samples()); {
	case err != nil:
	case labels != nil:
		samples, err = Trials(labels, rows, request.Average)
	case request.Average:
		err = ports.BadInput("averaging needs labels that name the samples' stimuli, and there is no %s", ports.StimulusKey)
	default:
		samples.Rows = Singly(rows)
	}
	if err != nil {
		return samples, err
	}
	r.Samples, r.Shape, r.Trials = len(samples.Rows), model.Shape, len(samples.Rows[0])
	if unused := brain.Samples() - r.Samples*r.Trials; unused > 0 {
		r.warn("%d of %d trials are left out: the rarest stimulus has %d, and every average takes as many", unused, brain.Samples(), r.Trials)
	}
	r.noteTrained(model.Stimuli, labels)
	return samples, nil
}

func (r *PredictResult) noteTrained(training, labels []string) {
	const mostNamed = 10
	if len(training) > 0 && labels == nil {
		r.warn("the brain data has no labels, so stimuli that were in the training data cannot be found")
	}
	tested := groupBy(labels, lists.Sequence(len(labels)))
	for _, stimulus := range training {
		if tested[stimulus] != nil {
			r.Trained = append(r.Trained, stimulus)
		}
	}
	if len(r.Trained) > 0 {
		r.warn("%d of the %d stimuli were in the training data, so their features are decoded too well: %s", len(r.Trained), len(tested), strings.Join(wording.AtMost(r.Trained, mostNamed), ", "))
	}
}

func (r *PredictResult) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
