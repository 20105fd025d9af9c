package decoding

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// Lab is what fitting and predicting work with.
type Lab struct {
	Plugins  ports.Plugins
	Files    ports.DecodingFiles
	Decoders ports.DecoderFiles
	Progress ports.Progress
}

// FitRequest asks for a decoder of one layer from one area.
type FitRequest struct {
	// Brain and Features are locations, and Out is the decoder's path.
	Brain, Features, Out string
	// ROI is a selector and LabelKey names the stimuli. Both may be empty.
	ROI, LabelKey string
	Plugin        string
	Options       ports.Options
	// Tune, if it is set, gives the options once the data is open, as Tuning describes it.
	Tune   func(brain ports.Brain, area []int, features ports.Features, pairs Pairs, parts ports.Parts) (ports.Options, error)
	Tuning any
	// Workspace lets a fit that is stopped go on. It may be nil.
	Workspace ports.Workspace
}

// FitResult describes a decoder that has been saved.
type FitResult struct {
	Model   string        `json:"model"`
	Plugin  string        `json:"decoder"`
	Options ports.Options `json:"options"`
	Samples int           `json:"samples"`
	// Stimuli counts the different samples of the features.
	Stimuli int `json:"stimuli"`
	Voxels  int `json:"voxels"`
	Units   int `json:"units"`
	// MatchedBy is the key of the labels, or "order".
	MatchedBy string `json:"matched_by"`
}

// Fit fits a decoder on all the samples, and saves it.
func (l Lab) Fit(ctx context.Context, request FitRequest) (result FitResult, err error) {
	if request.Options, err = l.Plugins.Resolve(ctx, ports.KindDecoder, request.Plugin, request.Options); err != nil {
		return result, err
	}
	brain, err := l.Files.OpenBrain(ctx, request.Brain)
	if err != nil {
		return result, err
	}
	defer brain.Close()
	area, err := brain.Select(request.ROI)
	if err != nil {
		return result, err
	}
	features, err := l.Files.OpenFeatures(ctx, request.Features)
	if err != nil {
		return result, err
	}
	defer features.Close()
	pairs, err := Match(brain, lists.Sequence(brain.Samples()), request.LabelKey, features)
	if err != nil {
		return result, fmt.Errorf("%s and %s: %w", request.Brain, request.Features, err)
	}
	info := ports.DecoderInfo{
		Voxels: len(area), Shape: features.Layout().Shape, ROI: request.ROI, Columns: area, Plugin: request.Plugin, Options: request.Options,
		Samples: brain.Samples(), LabelKey: pairs.Key, Stimuli: lists.Distinct(pairs.Labels),
	}
	if info.Site, err = Locate(brain, area); err != nil {
		return result, err
	}
	parts, err := request.begin(ctx, brain, area, features, pairs)
	if err != nil {
		return result, err
	}
	if request.Tune != nil {
		// A path that is taken is refused before the long search.
		trial, err := l.Decoders.CreateDecoder(request.Out, info)
		if err != nil {
			return result, err
		}
		trial.Close()
		if info.Options, err = request.Tune(brain, area, features, pairs, resume.Under(parts, "tuning")); err != nil {
			return result, err
		}
	}
	result = FitResult{request.Out, info.Plugin, info.Options, info.Samples, len(pairs.Samples), info.Voxels, info.Units(), pairs.Key}
	if pairs.ByOrder {
		result.MatchedBy = "order"
	}
	if request.Workspace != nil {
		bytes := int64(info.Units()) * UnitBytes(ports.Variant{Area: area, Options: info.Options})
		if err := request.Workspace.Afford(ports.Needs{MemoryBytes: BrainBytes(info.Samples, len(area)), Results: bytes, Resuming: bytes}); err != nil {
			return result, err
		}
	}
	return result, l.fitAndSave(ctx, request.Out, info, brain, features, pairs, &Journal{Parts: resume.Under(parts, "blocks")})
}

// begin gives the parts of the workspace, which are only for the same settings and data.
func (r FitRequest) begin(ctx context.Context, brain ports.Brain, area []int, features ports.Features, pairs Pairs) (ports.Parts, error) {
	if r.Workspace == nil {
		return nil, nil
	}
	return resume.Guarded(r.Workspace, func() error {
		labels := map[string][]string{}
		for _, key := range brain.Keys() {
			// Tuning may fold by any of them, and says so if they cannot be read.
			labels[key], _ = brain.Labels(key)
		}
		brainSum, err := BrainChecksum(ctx, brain, area, pairs.Stimuli, labels)
		if err != nil {
			return err
		}
		featureSum, err := FeatureChecksum(ctx, features, pairs.Samples)
		if err != nil {
			return err
		}
		return r.Workspace.Pin(map[string]string{"brain": brainSum, "features": featureSum})
	}), r.Workspace.Begin(map[string]any{"decoder": r.Plugin, "options": r.Options, "roi": r.ROI, "label_key": r.LabelKey, "tuning": r.Tuning})
}

func (l Lab) fitAndSave(ctx context.Context, path string, info ports.DecoderInfo, brain ports.Brain, features ports.Features, pairs Pairs, journal *Journal) error {
	out, err := l.Decoders.CreateDecoder(path, info)
	if err != nil {
		return err
	}
	defer out.Close()
	decoder, err := l.Plugins.Decoder(ctx, info.Plugin)
	if err != nil {
		return err
	}
	task := l.Progress.Start("Fitting", info.Units())
	defer task.End()
	session, err := Begin(ctx, decoder, brain, lists.Sequence(info.Samples), info.Columns, pairs.Stimuli, info.Units())
	if err != nil {
		return err
	}
	defer session.Close()
	variants := []ports.Variant{{Area: info.Columns, Options: info.Options}}
	size := min(BlockUnits(variants), info.Units())
	values := make([]float32, len(pairs.Samples)*size)
	for first := 0; first < info.Units(); first += size {
		count := min(size, info.Units()-first)
		block, err := journal.Block(first, func() (block Block, err error) {
			targets := ports.Array{Shape: []int{len(pairs.Samples), count}, Values: values[:len(pairs.Samples)*count]}
			if err = features.Read(ctx, pairs.Samples, first, count, targets.Values); err == nil {
				block.Decoders, err = session.Fit(ctx, targets, variants)
			}
			return block, err
		})
		if err != nil {
			return err
		}
		if err := out.Add(block.Decoders[0]); err != nil {
			return err
		}
		task.Advance(count)
	}
	return out.Commit()
}
