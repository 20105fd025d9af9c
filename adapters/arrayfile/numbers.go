package arrayfile

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/percept-vision/percept/adapters/tiling"
	"github.com/percept-vision/percept/ports"
)

// bufferBytes is how much is converted at a time: little enough to stay in the cache.
const bufferBytes = 256 << 10

// numbers describes an array whose values start at the start of stored.
func (f *File) numbers(where string, shape []int, e element, columnMajor bool, stored span) (*Variable, error) {
	count, err := countValues(where, shape)
	if err != nil {
		return nil, err
	}
	size := count * int64(e.size)
	if size > stored.size {
		return nil, ports.BadInput("%s is cut off: its shape %v takes %d bytes, and it has %d", where, shape, size, stored.size)
	}
	v := &Variable{Where: where, Kind: Numbers, Shape: shape, file: f, element: e, columnMajor: columnMajor, stored: stored.first(size)}
	v.arrange()
	return v, nil
}

// Values reads all of an array, in row-major order.
func Values[T Float](v *Variable) ([]T, error) {
	if err := v.Expect(Numbers); err != nil {
		return nil, err
	}
	values := make([]T, v.Len())
	return values, Range(context.Background(), v, 0, values)
}

// Range reads the values from a position on, counted in row-major order.
func Range[T Float](ctx context.Context, v *Variable, first int, into []T) error {
	return Rows(ctx, v, v.Len(), []int{0}, first, into)
}

// Rows reads an array as a matrix of some width. It fills into with the same columns, from first on, of each row.
func Rows[T Float](ctx context.Context, v *Variable, width int, rows []int, first int, into []T) error {
	if len(into) == 0 {
		return nil
	}
	count := len(into) / len(rows)
	r, err := v.reader(ctx, width, rows, first, count)
	if err != nil {
		return err
	}
	step := min(count, bufferBytes/v.element.size)
	var raw []byte
	if !isNative[T](v.element) {
		raw = make([]byte, step*v.element.size)
	}
	for i, row := range rows {
		position := row*width + first
		for part := range slices.Chunk(into[i*count:][:count], step) {
			if raw == nil {
				err = r.read(position, tiling.View[byte](part))
			} else {
				err = readConverted(r, position, raw[:len(part)*v.element.size], nil, part)
			}
			if err != nil {
				return err
			}
			position += len(part)
		}
	}
	return nil
}

// Gather reads an array as a matrix of some width. It fills into with some columns of each row.
func Gather[T Float](ctx context.Context, v *Variable, width int, rows, columns []int, into []T) error {
	if len(into) != len(rows)*len(columns) {
		return fmt.Errorf("%s: %d rows of %d columns do not fill %d values", v.Where, len(rows), len(columns), len(into))
	}
	if len(into) == 0 {
		return nil
	}
	if areConsecutive(columns) {
		return Rows(ctx, v, width, rows, columns[0], into)
	}
	first := slices.Min(columns)
	count := slices.Max(columns) - first + 1
	r, err := v.reader(ctx, width, rows, first, count)
	if err != nil {
		return err
	}
	at := make([]int, len(columns))
	for i, column := range columns {
		at[i] = column - first
	}
	raw := make([]byte, count*v.element.size)
	for i, row := range rows {
		if err := readConverted(r, row*width+first, raw, at, into[i*len(at):][:len(at)]); err != nil {
			return err
		}
	}
	return nil
}

func areConsecutive(columns []int) bool {
	for i, column := range columns {
		if column != columns[0]+i {
			return false
		}
	}
	return true
}

type reader struct {
	variable *Variable
	from     io.ReaderAt
}

func (v *Variable) reader(ctx context.Context, width int, rows []int, first, count int) (reader, error) {
	if err := v.Expect(Numbers); err != nil {
		return reader{}, err
	}
	if first < 0 || first+count > width || slices.Min(rows) < 0 || (slices.Max(rows)+1)*width > v.Len() {
		return reader{}, fmt.Errorf("%s: rows %d to %d and columns %d to %d are not all within %v",
			v.Where, slices.Min(rows), slices.Max(rows), first, first+count-1, v.Shape)
	}
	if err := ctx.Err(); err != nil {
		return reader{}, err
	}
	from, err := v.rowMajor.source.ready(ctx)
	return reader{v, from}, err
}

func (r reader) read(position int, raw []byte) error {
	v := r.variable
	return readFull(v.Where, r.from, raw, v.rowMajor.offset+int64(position*v.element.size))
}

func readConverted[T Float](r reader, position int, raw []byte, at []int, into []T) error {
	err := r.read(position, raw)
	if err == nil {
		decode(r.variable.element, raw, at, into)
	}
	return err
}
