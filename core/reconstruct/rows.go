package reconstruct

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// InMemory serves an array [samples, shape...] as features. Labels may be nil.
func InMemory(array ports.Array, labels []string) ports.Features {
	layout := ports.FeatureLayout{Samples: array.Shape[0], Labels: labels, Shape: array.Shape[1:]}
	return byRows{layout, func(_ context.Context, sample int) ([]float32, error) { return array.Row(sample), nil }}
}

// Choose is some samples of features, under the names that Labels gives them.
func Choose(source ports.Features, samples []int) ports.Features {
	own := source.Layout()
	layout := ports.FeatureLayout{Samples: len(samples), Labels: lists.Pick(Labels(own), samples), Shape: own.Shape}
	return byRows{layout, func(ctx context.Context, sample int) ([]float32, error) {
		row, err := readRows(ctx, source, samples[sample:][:1])
		return row.Values, err
	}}
}

// byRows is features that are made one sample at a time. Closing it leaves its sources open.
type byRows struct {
	layout ports.FeatureLayout
	row    func(ctx context.Context, sample int) ([]float32, error)
}

func (b byRows) Layout() ports.FeatureLayout { return b.layout }
func (byRows) Close() error                  { return nil }

func (b byRows) Read(ctx context.Context, samples []int, first, count int, into []float32) error {
	for i, sample := range samples {
		row, err := b.row(ctx, sample)
		if err != nil {
			return err
		}
		if row = row[first:][:count]; !(ports.Array{Values: row}).Finite() {
			return ports.BadInput("the features of sample %q hold NaN or infinity", Labels(b.layout)[sample])
		}
		copy(into[i*count:], row)
	}
	return nil
}

func readRows(ctx context.Context, features ports.Features, samples []int) (ports.Array, error) {
	units := features.Layout().Units()
	array := ports.Array{Shape: []int{len(samples), units}, Values: make([]float32, len(samples)*units)}
	return array, features.Read(ctx, samples, 0, units, array.Values)
}

// matchRows finds the row of other for each sample: by label or, if neither has labels, by order.
func matchRows(samples, other ports.FeatureLayout) ([]int, error) {
	if (samples.Labels == nil) != (other.Labels == nil) {
		return nil, errors.New("only one of the two has labels, and its order need not be the other's: give labels to both, or to neither")
	}
	if slices.Equal(samples.Labels, other.Labels) {
		if samples.Samples != other.Samples {
			return nil, fmt.Errorf("%d samples cannot be matched to %d without labels", samples.Samples, other.Samples)
		}
		return lists.Sequence(samples.Samples), nil
	}
	rows, byLabel := make([]int, samples.Samples), map[string][]int{}
	for row, label := range other.Labels {
		byLabel[label] = append(byLabel[label], row)
	}
	for i, label := range samples.Labels {
		if len(byLabel[label]) != 1 {
			return nil, fmt.Errorf("the label %q is there %d times, and must be there once", label, len(byLabel[label]))
		}
		rows[i] = byLabel[label][0]
	}
	return rows, nil
}
