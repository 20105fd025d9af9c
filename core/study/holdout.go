package study

import (
	"context"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// test scores separate test data. Each block of units is fitted, stored and scored before the next.
func (r *subjectRun) test(ctx context.Context, layers []int) error {
	fit, err := r.beginFold(ctx, 0)
	if err != nil {
		return err
	}
	defer fit.Close()
	for _, layer := range layers {
		if err := r.finishLayer(layer, func() error { return r.testLayer(ctx, fit, layer) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *subjectRun) testLayer(ctx context.Context, fit foldFit, layer int) error {
	var writers []ports.DecoderWriter
	for a := 0; a < len(r.config.Areas) && r.config.Save.Decoders; a++ {
		writer, err := r.lab.Decoders.CreateDecoder(r.archive.Decoder(r.cell(r.sub, a, layer)), r.decoderInfo(a, layer, fit.variants[layer][a]))
		if err != nil {
			return err
		}
		defer writer.Close()
		writers = append(writers, writer)
	}
	journal := r.journal(layer, 0)
	err := r.score(ctx, layer, lists.Sequence(len(r.config.Areas)), func(first int, targets ports.Array) (guesses, error) {
		block, err := journal.Block(first, func() (decoding.Block, error) { return fit.fit(ctx, layer, targets) })
		for a := 0; a < len(writers) && err == nil; a++ {
			err = writers[a].Add(block.Decoders[a])
		}
		if err != nil {
			return nil, err
		}
		r.task.Advance(targets.Shape[1])
		return fit.guesses(block, targets.Shape[1]), nil
	})
	for a := 0; a < len(writers) && err == nil; a++ {
		err = writers[a].Commit()
	}
	return err
}

func (r *subjectRun) decoderInfo(area, layer int, variant ports.Variant) ports.DecoderInfo {
	sub := r.sub
	info := ports.DecoderInfo{
		Voxels: len(variant.Area), Shape: r.layers[layer].Shape,
		ROI: sub.brain.selectors[area], Columns: lists.Pick(sub.brain.files[0].columns, variant.Area), Site: sub.brain.sites[area],
		Plugin: r.config.Decoder.Name, Options: variant.Options, Samples: sub.training, LabelKey: sub.labelKey,
	}
	if sub.labelKey != "" {
		_, info.Stimuli = lists.Number(column(sub, sub.folds[0].Training, labelOf))
	}
	return info
}
