package tensorfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/percept-vision/percept/core/parallel"
)

// storage is a run of bytes in the file, which tensors may share.
type storage struct {
	bytes io.ReaderAt
	size  int64
}

// view is a tensor. Its offset and strides count elements of its storage.
type view struct {
	storage        *storage
	element        element
	offset         int
	shape, strides []int
	// count and span are what measure gave when the file was opened.
	count, span int
	// unreadable says why there are no values, of a tensor that is an error only if it is the model's.
	unreadable error
}

const maxAxes = 16

func rowMajor(shape []int) []int {
	strides, stride := make([]int, len(shape)), 1
	for axis, length := range slices.Backward(shape) {
		strides[axis], stride = stride, stride*length
	}
	return strides
}

// measure counts the view's values, and the elements from its first to its last.
func (v *view) measure() (count, span int, err error) {
	if v.unreadable != nil {
		return 0, 0, v.unreadable
	}
	if len(v.shape) != len(v.strides) || len(v.shape) > maxAxes || slices.Min(slices.Concat(v.shape, v.strides, []int{v.offset})) < 0 {
		return 0, 0, errors.New("has a damaged shape")
	}
	// Floats cannot overflow here, and are exact up to the limit.
	values, reach := 1.0, 1.0
	for axis, length := range v.shape {
		values, reach = values*float64(length), reach+float64(length-1)*float64(v.strides[axis])
	}
	switch {
	case values == 0:
		return 0, 0, nil
	case values > MaxBytes:
		return 0, 0, fmt.Errorf("claims the shape %v, which is past the limit of %d GiB", v.shape, MaxBytes>>30)
	case (float64(v.offset)+reach)*float64(v.element.size) > float64(v.storage.size):
		return 0, 0, fmt.Errorf("reaches past its data: %w", errCutOff)
	}
	return int(values), int(reach), nil
}

// A share of values fills a huge page, and a piece stays in a core's cache.
const share, piece = 1 << 19, 1 << 14

func (v *view) isRowMajor() bool { return v.count == 0 || slices.Equal(v.strides, rowMajor(v.shape)) }

// read sets all the values, on all cores.
func (v *view) read(values []float32) error {
	spanned := values
	if !v.isRowMajor() {
		spanned = make([]float32, v.span)
	}
	err := parallel.Each(context.Background(), (v.span+share-1)/share, func(job int) error {
		own := spanned[job*share : min((job+1)*share, v.span)]
		return v.decode(own, job*share, make([]byte, min(len(own), piece)*v.element.size))
	})
	if !v.isRowMajor() {
		gather(values[:0], spanned, v.shape, v.strides)
	}
	return err
}

func (v *view) scan(take func(piece []float32)) error {
	if !v.isRowMajor() {
		values := make([]float32, v.count)
		err := v.read(values)
		take(values)
		return err
	}
	values, raw := make([]float32, min(v.count, piece)), make([]byte, min(v.count, piece)*v.element.size)
	for first := 0; first < v.count; first += piece {
		values = values[:min(piece, v.count-first)]
		if err := v.decode(values, first, raw); err != nil {
			return err
		}
		take(values)
	}
	return nil
}

// decode reads consecutive elements of the view's span, through raw, which has room for a piece.
func (v *view) decode(values []float32, first int, raw []byte) error {
	size := v.element.size
	for part := range slices.Chunk(values, piece) {
		if _, err := v.storage.bytes.ReadAt(raw[:len(part)*size], int64(v.offset+first)*int64(size)); err != nil {
			return err
		}
		v.element.decode(part, raw)
		first += len(part)
	}
	return nil
}

func gather(values, spanned []float32, shape, strides []int) []float32 {
	for i := range shape[0] {
		if len(shape) == 1 {
			values = append(values, spanned[i*strides[0]])
		} else {
			values = gather(values, spanned[i*strides[0]:], shape[1:], strides[1:])
		}
	}
	return values
}
