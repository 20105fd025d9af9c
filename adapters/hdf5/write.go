package hdf5

import (
	"cmp"
	"unsafe"
)

// Writer makes a new file. After a failure it does nothing more, and Close returns the error.
type Writer struct {
	open []id
	err  error
}

// Create makes a file at a path that is free.
func Create(path string) (*Writer, error) {
	if err := Load(); err != nil {
		return nil, err
	}
	const exclusive = 4
	w := new(Writer)
	w.do(func(s *session) { w.keep(s, h5.fCreate(path, exclusive, defaults, defaults)) })
	return w, w.err
}

func (w *Writer) do(work func(*session)) {
	if w.err == nil {
		w.err = call(func(s *session) {
			s.writing = true
			work(s)
		})
	}
}

func (w *Writer) keep(s *session, object id) id {
	if object < 0 {
		s.check(-1)
	} else {
		w.open = append(w.open, object)
	}
	return object
}

// Group adds a group. Names are paths from the root.
func (w *Writer) Group(name string) {
	w.do(func(s *session) { s.hold(h5.gCreate(w.open[0], name, defaults, defaults, defaults)) })
}

// Strings adds texts in some shape, which is empty for a scalar.
func (w *Writer) Strings(name string, shape []int, texts ...string) {
	size := 1
	for _, text := range texts {
		size = max(size, len(text)+1)
	}
	raw := make([]byte, size*len(texts))
	for i, text := range texts {
		copy(raw[i*size:], text)
	}
	w.do(func(s *session) {
		datatype := s.hold(h5.tCreate(stringClass, uintptr(size)))
		dataset := s.hold(h5.dCreate(w.open[0], name, datatype, s.space(shape), defaults, defaults, defaults))
		s.check(h5.dWrite(dataset, datatype, defaults, defaults, defaults, unsafe.Pointer(unsafe.SliceData(raw))))
	})
}

// Matrix adds a matrix of float64, and returns the function that writes whole rows of it.
func (w *Writer) Matrix(name string, rows, columns int) func(first int, values []float64) error {
	var dataset id
	w.do(func(s *session) {
		dataset = w.keep(s, h5.dCreate(w.open[0], name, h5.nativeDouble, s.space([]int{rows, columns}), defaults, defaults, defaults))
	})
	return func(first int, values []float64) error {
		w.do(func(s *session) {
			memorySpace, fileSpace := s.selectBlock(dataset, []int{first, 0}, []int{len(values) / columns, columns})
			s.check(h5.dWrite(dataset, h5.nativeDouble, memorySpace, fileSpace, defaults, unsafe.Pointer(unsafe.SliceData(values))))
		})
		return w.err
	}
}

// Close finishes the file.
func (w *Writer) Close() error {
	return cmp.Or(w.err, call(func(s *session) {
		s.writing = true
		for _, object := range w.open {
			s.check(h5.iDecRef(object))
		}
	}))
}
