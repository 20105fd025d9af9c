package decoding

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// BrainChecksum is the SHA-256 of some columns' values, whatever their files are like, and of what
// else is given. Reading them also finds any NaN.
func BrainChecksum(ctx context.Context, brain ports.Brain, columns []int, more ...any) (string, error) {
	const together = 256
	sum, values := sha256.New(), make([]float64, min(together, brain.Samples())*len(columns))
	var bits []byte
	for rows := range slices.Chunk(lists.Sequence(brain.Samples()), together) {
		own := values[:len(rows)*len(columns)]
		if err := brain.Read(ctx, rows, columns, own); err != nil {
			return "", err
		}
		bits, _ = binary.Append(bits[:0], binary.LittleEndian, own)
		sum.Write(bits)
	}
	_, _ = fmt.Fprintln(sum, more...)
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// FeatureChecksum is BrainChecksum for some samples' features.
func FeatureChecksum(ctx context.Context, features ports.Features, samples []int) (string, error) {
	sum, values := sha256.New(), make([]float32, features.Layout().Units())
	var bits []byte
	for _, sample := range samples {
		if err := features.Read(ctx, []int{sample}, 0, len(values), values); err != nil {
			return "", err
		}
		for i := range values {
			// This turns -0 into 0.
			values[i] += 0
		}
		bits, _ = binary.Append(bits[:0], binary.LittleEndian, values)
		sum.Write(bits)
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
