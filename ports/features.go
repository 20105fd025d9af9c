package ports

import (
	"context"

	"github.com/percept-vision/percept/core/graph"
)

// FeatureLayout describes the features of one layer for some samples.
type FeatureLayout struct {
	Samples int
	// Labels has one label for each sample, or is nil. Labels may repeat, except in a folder of features.
	Labels []string
	// Keyed has, where Labels is nil, the file's other lists with an entry for each sample. Any might be its labels.
	Keyed map[string][]string
	// Shape is one sample's, as PyTorch has it: [4096], or [C, H, W]. Units are counted in row-major order.
	Shape []int
}

// LabelsFor gives the labels to match with those that brain data has under a key, or nil.
func (l FeatureLayout) LabelsFor(key string) []string {
	if l.Labels != nil {
		return l.Labels
	}
	return l.Keyed[key]
}

// Units is the number of values in one sample.
func (l FeatureLayout) Units() int { return graph.Shape(l.Shape).Size() }

// Features reads one layer's features, in memory that grows with neither samples nor units. It is
// safe for concurrent use.
type Features interface {
	Layout() FeatureLayout
	// Read fills into, [len(samples)][count], with the units from first on. Samples may come in any
	// order, and repeat. A NaN or an infinity among the values asked for is bad input.
	Read(ctx context.Context, samples []int, first, count int, into []float32) error
	Close() error
}

// FeatureWriter stores features whole or not at all. Feed it by sample or by unit, not both, in any
// order, and each value once. Writes may be concurrent.
type FeatureWriter interface {
	// WriteSample takes all the units of one sample.
	WriteSample(sample int, values []float32) error
	// WriteUnits takes some units of every sample, [Samples][len(values)/Samples], from the unit first on.
	WriteUnits(first int, values []float32) error
	// Commit puts the features at their path. It fails if some were not written.
	Commit(ctx context.Context) error
	// Close discards what was not committed. Always call it.
	Close() error
}
