package reconstruct

import (
	"context"

	"github.com/percept-vision/percept/ports"
)

// Choose is some samples of features, under the names that Labels gives them.
func Choose(source ports.Features, samples []int) ports.Features {
	own := source.Layout()
	layout := ports.FeatureLayout{Samples: len(samples), Labels: pick(Labels(own), samples), Shape: own.Shape}
	return byRows{layout, func(ctx context.Context, sample int) ([]float32, error) {
		row, err := readRows(ctx, source, samples[sample:][:1])
		return row.Values, err
	}}
}

// DeviationOf is a reference deviation as Deviations gives it, from features that are stored. Shape is as for Rescaled.
func DeviationOf(ctx context.Context, features ports.Features, shape ...int) (float64, error) {
	layout := features.Layout()
	each := make([]float64, min(layout.Samples, referencePictures))
	for i := range each {
		row, err := readRows(ctx, features, []int{i * layout.Samples / len(each)})
		if err != nil {
			return 0, err
		}
		each[i] = Deviation(row.Values, unflattened(layout, shape), 1)
	}
	return mean(each), nil
}
