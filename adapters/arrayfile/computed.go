package arrayfile

import (
	"context"
	"encoding/binary"
	"io"
)

// Computed is a matrix of float64 that is worked out when it is first read, and kept in a scratch
// file if it is large. Compute hands over whole rows, from the row first on, in any order.
func Computed(where string, rows, columns int, compute func(ctx context.Context, put func(first int, values []float64) error) error) (*File, error) {
	const size = 8
	file := &File{path: where}
	stored := file.pack(size*int64(rows)*int64(columns), nil, func(ctx context.Context, to io.WriterAt) error {
		return compute(ctx, func(first int, values []float64) error {
			return binary.Write(io.NewOffsetWriter(to, size*int64(first)*int64(columns)), binary.LittleEndian, values)
		})
	})
	var err error
	file.Root, err = file.numbers(where, []int{rows, columns}, element{kind: 'f', size: size}, false, stored)
	return file, err
}
