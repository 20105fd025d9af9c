package hdf5

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unsafe"
)

// longestAttribute is far above the class names that attributes are read for.
const longestAttribute = 1 << 10

// blockBytes is how much is read at a time, unless one chunk is more. Tests lower it.
var blockBytes = 32 << 20

// Attribute returns an attribute's text. It is empty if the attribute holds anything but one string.
func (o *Object) Attribute(name string) (text string, found bool, err error) {
	err = o.with(func(s *session, object id) {
		if found = s.check(h5.aExists(object, name)) > 0; !found {
			return
		}
		attribute := s.hold(h5.aOpen(object, name, defaults))
		datatype := s.hold(h5.aGetType(attribute))
		if h5.tGetClass(datatype) == stringClass && h5.tGetSize(datatype) <= longestAttribute && h5.sGetPoints(s.hold(h5.aGetSpace(attribute))) == 1 {
			text = s.readStrings(datatype, 1, func(into unsafe.Pointer) int32 { return h5.aRead(attribute, datatype, into) })[0]
		}
	})
	return text, found, err
}

// Strings reads a dataset of the class String, whose size the caller has found reasonable.
func (o *Object) Strings() (texts []string, err error) {
	count := product(o.Shape)
	if count == 0 {
		return nil, nil
	}
	err = o.with(func(s *session, dataset id) {
		datatype := s.hold(h5.dGetType(dataset))
		texts = s.readStrings(datatype, count, func(into unsafe.Pointer) int32 {
			return h5.dRead(dataset, datatype, defaults, defaults, defaults, into)
		})
	})
	return texts, err
}

func (s *session) readStrings(datatype id, count int, read func(into unsafe.Pointer) int32) []string {
	texts := make([]string, count)
	if h5.tIsVariableStr(datatype) > 0 {
		pointers := make([]*byte, count)
		if s.check(read(unsafe.Pointer(&pointers[0]))) < 0 {
			return texts
		}
		for i, pointer := range pointers {
			texts[i], pointers[i] = goString(pointer), nil
			h5.freeMemory(pointer)
		}
		return texts
	}
	size, padded := int(h5.tGetSize(datatype)), h5.tGetStrpad(datatype) == spacePadded
	raw := make([]byte, count*size+1)
	s.check(read(unsafe.Pointer(&raw[0])))
	for i := range texts {
		text, _, _ := bytes.Cut(raw[i*size:][:size], []byte{0})
		if texts[i] = string(text); padded {
			texts[i] = strings.TrimRight(texts[i], " ")
		}
	}
	return texts
}

// CopyTo writes a dataset's numbers or references, row-major and in the file's own type. It reads
// blocks of whole chunks, so each is decompressed once and memory does not grow with the dataset.
func (o *Object) CopyTo(to io.WriterAt) error {
	if product(o.Shape) == 0 {
		return nil
	}
	block := o.block()
	buffer := make([]byte, product(block)*o.Size)
	start, count := make([]int, len(block)), make([]int, len(block))
	for more := true; more; more = advance(start, block, o.Shape) {
		for axis := range count {
			count[axis] = min(block[axis], o.Shape[axis]-start[axis])
		}
		if err := o.readBlock(start, count, buffer); err != nil {
			return err
		}
		if err := o.place(to, start, count, buffer); err != nil {
			return err
		}
	}
	return nil
}

// block widens a chunk, from the last axis back, for as long as it fits blockBytes.
func (o *Object) block() []int {
	block := slices.Repeat([]int{1}, len(o.Shape))
	for axis, length := range o.chunk {
		block[axis] = min(length, o.Shape[axis])
	}
	for axis := len(block) - 1; axis >= 0; axis-- {
		block[axis] = min(o.Shape[axis], block[axis]*max(blockBytes/(product(block)*o.Size), 1))
	}
	return block
}

func (o *Object) readBlock(start, count []int, into []byte) error {
	return o.with(func(s *session, dataset id) {
		memorySpace, fileSpace := defaults, defaults
		if !slices.Equal(count, o.Shape) {
			memorySpace, fileSpace = s.selectBlock(dataset, start, count)
		}
		if datatype := s.hold(h5.dGetType(dataset)); s.err == nil {
			s.check(h5.dRead(dataset, datatype, memorySpace, fileSpace, defaults, unsafe.Pointer(&into[0])))
		}
	})
}

func (s *session) selectBlock(dataset id, start, count []int) (memorySpace, fileSpace id) {
	fileSpace = s.hold(h5.dGetSpace(dataset))
	s.check(h5.sSelectSlab(fileSpace, 0, toLengths(start), nil, toLengths(count), nil))
	return s.space(count), fileSpace
}

func (s *session) space(shape []int) id {
	return s.hold(h5.sCreateSimple(int32(len(shape)), toLengths(shape), nil))
}

func toLengths(ints []int) *uint64 {
	var lengths [mostAxes]uint64
	for i, length := range ints {
		lengths[i] = uint64(length)
	}
	return &lengths[0]
}

// place writes a block's values where they belong in the whole, in runs that are as long as can be.
func (o *Object) place(to io.WriterAt, start, count []int, values []byte) error {
	outer := max(len(count)-1, 0)
	for outer > 0 && count[outer] == o.Shape[outer] {
		outer--
	}
	run := product(count[outer:]) * o.Size
	within, ones := make([]int, len(count)), slices.Repeat([]int{1}, outer)
	for more := true; more; more = advance(within[:outer], ones, count) {
		position := 0
		for axis, length := range o.Shape {
			position = position*length + start[axis] + within[axis]
		}
		if _, err := to.WriteAt(values[:run], int64(position*o.Size)); err != nil {
			return err
		}
		values = values[run:]
	}
	return nil
}

// advance steps an index in row-major order, and reports whether it is still within its limits.
func advance(index, step, limit []int) bool {
	for axis := len(index) - 1; axis >= 0; axis-- {
		if index[axis] += step[axis]; index[axis] < limit[axis] {
			return true
		}
		index[axis] = 0
	}
	return false
}

func product(lengths []int) int {
	count := 1
	for _, length := range lengths {
		count *= length
	}
	return count
}
