// Package decoding fits decoders from brain activity to features, and predicts with them. Units go
// through in blocks, so memory does not grow with their number.
package decoding

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/ports"
)

// Session fits on one set of samples. All its fits share what depends on the brain activity alone.
type Session struct {
	fitter  ports.Fitter
	columns []int
}

// Begin gives a decoder some rows and columns of the brain. Columns rise. Stimuli has, for each of
// the rows, its row in the targets of Fit, and leaves none of those out. Units counts
// those of all the fits that the session would have in an unbroken run.
func Begin(ctx context.Context, decoder ports.Decoder, brain ports.Brain, rows, columns, stimuli []int, units int) (*Session, error) {
	if len(rows) < 2 {
		return nil, ports.BadInput("a decoder needs at least 2 samples to learn from, not %d", len(rows))
	}
	fitter, err := decoder.Begin(ctx, ports.Training{Voxels: len(columns), Stimuli: stimuli, Units: units, Read: func(into []float64) error {
		next := rows[:len(into)/len(columns)]
		rows = rows[len(next):]
		return brain.Read(ctx, next, columns, into)
	}})
	return &Session{fitter, columns}, err
}

// Fit takes some units' values, [stimuli, units], and returns their decoders in each variant. Here
// a variant's Area lists columns of the brain, which must be among the session's.
func (s *Session) Fit(ctx context.Context, targets ports.Array, variants []ports.Variant) ([]ports.LinearUnits, error) {
	variants = slices.Clone(variants)
	for i, variant := range variants {
		variants[i].Area = make([]int, len(variant.Area))
		for j, column := range variant.Area {
			var found bool
			if variants[i].Area[j], found = slices.BinarySearch(s.columns, column); !found {
				return nil, fmt.Errorf("column %d is not among the session's", column)
			}
		}
	}
	return s.fitter.Fit(ctx, targets, variants)
}

// Close frees what the decoder holds.
func (s *Session) Close() { s.fitter.Close() }

// BlockUnits is how many units to give one call of Fit: enough to be fast, and few enough that even
// a weight for every voxel takes little memory.
func BlockUnits(variants []ports.Variant) int {
	const fewest, most, mostWeights = 64, 1024, 32 << 20
	weights := 1
	for _, variant := range variants {
		weights += len(variant.Area)
	}
	return min(max(mostWeights/weights, fewest), most)
}
