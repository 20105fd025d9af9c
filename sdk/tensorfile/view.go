package tensorfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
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

func (v *view) read() ([]float32, error) {
	count, span, err := v.measure()
	if err != nil {
		return nil, err
	}
	const chunk = 1 << 15
	spanned, size := make([]float32, span), v.element.size
	raw, at := make([]byte, min(span, chunk)*size), int64(v.offset*size)
	for part := range slices.Chunk(spanned, chunk) {
		if _, err := v.storage.bytes.ReadAt(raw[:len(part)*size], at); err != nil {
			return nil, err
		}
		v.element.decode(part, raw)
		at += int64(len(raw))
	}
	if count == 0 || slices.Equal(v.strides, rowMajor(v.shape)) {
		return spanned, nil
	}
	return gather(make([]float32, 0, count), spanned, v.shape, v.strides), nil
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
