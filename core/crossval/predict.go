package crossval

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// Predict fits a whole layer, [stimuli, units], and keeps only what each variant predicts of the
// activity, which is that of the one area that they all have.
func Predict(ctx context.Context, session *decoding.Session, activity *decoding.Activity, targets ports.Array, variants []ports.Variant) ([]ports.Array, error) {
	predicted := make([]ports.Array, len(variants))
	for units := range slices.Chunk(lists.Sequence(targets.Shape[1]), decoding.BlockUnits(variants)) {
		fitted, err := session.Fit(ctx, columnsOf(targets, units), variants)
		if err != nil {
			return nil, err
		}
		for v, decoder := range fitted {
			block := activity.Predict(decoder)
			if samples := block.Shape[0]; units[0] == 0 {
				predicted[v] = ports.Array{Shape: []int{samples, targets.Shape[1]}, Values: make([]float32, samples*targets.Shape[1])}
			}
			for sample := range block.Shape[0] {
				copy(predicted[v].Row(sample)[units[0]:], block.Row(sample))
			}
		}
	}
	return predicted, nil
}
