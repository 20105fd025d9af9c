package arrayfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// MAT v5 is a list of elements, each with a type and a size. A variable is an element of elements.
const (
	matHeaderBytes = 128

	miInt8, miInt32, miUint32, miSingle, miMatrix, miCompressed, miUTF8 = 1, 5, 6, 7, 14, 15, 16

	mxCell, mxStruct, mxChar, mxSparse, mxDouble, mxSingle, mxUint64, mxOpaque = 1, 2, 4, 5, 6, 7, 15, 17

	complexFlag = 1 << 11
	// longestPart bounds a variable's shape, its name, and the names of its fields.
	longestPart = 1 << 22
)

// matElements has the types of numbers, and of UTF-16 and UTF-32. MATLAB stores a class in the smallest that holds its values.
var matElements = map[uint32]element{
	1: {kind: 'i', size: 1}, 2: {kind: 'u', size: 1}, 3: {kind: 'i', size: 2}, 4: {kind: 'u', size: 2},
	5: {kind: 'i', size: 4}, 6: {kind: 'u', size: 4}, 7: {kind: 'f', size: 4}, 9: {kind: 'f', size: 8},
	12: {kind: 'i', size: 8}, 13: {kind: 'u', size: 8}, 17: {kind: 'u', size: 2}, 18: {kind: 'u', size: 4},
}

// matList walks a list of elements. After a failure it gives empty ones, and keeps the error.
type matList struct {
	file      *File
	where     string
	bigEndian bool
	rest      span
	err       error
}

func (l *matList) order() binary.ByteOrder { return element{bigEndian: l.bigEndian}.order() }

func (l *matList) within(where string, content span) *matList {
	return &matList{file: l.file, where: where, bigEndian: l.bigEndian, rest: content, err: l.err}
}

func (l *matList) next() (kind uint32, content span) {
	if l.err != nil {
		return 0, span{}
	}
	var tag []byte
	if tag, l.err = l.rest.read(l.where, 8); l.err != nil {
		return 0, span{}
	}
	kind = l.order().Uint32(tag)
	start, size := int64(8), int64(l.order().Uint32(tag[4:]))
	if small := kind >> 16; small > 0 { // Up to four bytes share the tag's eight.
		kind, start, size = kind&0xffff, 4, int64(min(small, 4))
	}
	end := start + size
	if end > l.rest.size {
		l.err = cutOff(l.where)
		return 0, span{}
	}
	if kind != miCompressed {
		end = min((end+7)&^7, l.rest.size)
	}
	content, l.rest = l.rest.from(start).first(size), l.rest.from(end)
	return kind, content
}

func (l *matList) bytes() (data []byte) {
	if _, content := l.next(); content.size > longestPart {
		l.err = damaged(l.where, fmt.Sprintf("a part of a header claims %d bytes", content.size))
	} else if l.err == nil {
		data, l.err = content.read(l.where, content.size)
	}
	return data
}

func (l *matList) ints() (values []int) {
	for data := l.bytes(); len(data) >= 4; data = data[4:] {
		values = append(values, int(int32(l.order().Uint32(data))))
	}
	return values
}

// matrix returns the elements of the next variable, which may be compressed.
func (l *matList) matrix(where string) *matList {
	kind, content := l.next()
	if kind == miCompressed && l.where == l.file.path {
		inner := l.decompress(content)
		kind, content = inner.next()
		l.err = inner.err
	}
	if kind != miMatrix && l.err == nil {
		l.err = damaged(where, "a variable does not start where it should")
	}
	return l.within(where, content)
}

func (l *matList) decompress(stream span) *matList {
	inner := l.within(l.where, span{})
	inner.rest, inner.err = l.file.inflated(l.where, stream.size, func() (io.Reader, error) {
		return zlib.NewReader(buffered(io.NewSectionReader(stream.source, stream.offset, stream.size), stream.size))
	}, func(head []byte) int64 {
		if len(head) < 8 {
			return 0
		}
		return 8 + int64(l.order().Uint32(head[4:]))
	})
	return inner
}

// matHeader is the start of a variable.
type matHeader struct {
	flags int
	shape []int
	name  string
}

func (l *matList) header() (h matHeader) {
	if l.err == nil && l.rest.size == 0 { // An empty cell or field has no header.
		return matHeader{flags: mxDouble, shape: []int{0, 0}}
	}
	if flags := l.ints(); len(flags) > 0 {
		h.flags = flags[0]
	}
	if h.flags&0xff != mxOpaque {
		h.shape = l.ints()
	}
	h.name = string(l.bytes())
	if l.err == nil {
		_, l.err = countValues(l.where, h.shape)
	}
	return h
}

func (f *File) readMAT5(bigEndian bool) (*Variable, error) {
	list := &matList{file: f, where: f.path, bigEndian: bigEndian, rest: f.whole().from(matHeaderBytes)}
	variables := map[string]func() (*Variable, error){}
	var names []string
	for list.rest.size > 0 {
		matrix := list.matrix(f.path)
		header := matrix.header()
		if matrix.err != nil {
			return nil, matrix.err
		}
		if header.name != "" { // MATLAB keeps the content of objects in a variable with no name.
			names = append(names, header.name)
			variables[header.name] = func() (*Variable, error) {
				return matrix.within(f.member(f.path, header.name), matrix.rest).variable(header)
			}
		}
	}
	if len(names) == 0 {
		return nil, damaged(f.path, "it is cut off, or has no variables")
	}
	return record(f.path, names, func(name string) (*Variable, error) { return variables[name]() }), nil
}

// variable reads what follows a header.
func (l *matList) variable(h matHeader) (*Variable, error) {
	switch class := h.flags & 0xff; {
	case l.err != nil:
		return nil, l.err
	case h.flags&complexFlag != 0:
		return unreadable(l.where, "it holds complex numbers"), nil
	case class == mxCell:
		return &Variable{Where: l.where, Kind: Cells, Shape: h.shape, cells: func() ([]*Variable, error) { return l.cells(product(h.shape)) }}, nil
	case class == mxStruct && product(h.shape) == 1:
		return l.fields()
	case class == mxStruct:
		return unreadable(l.where, "it is an array of structs"), nil
	case class == mxSparse:
		return unreadable(l.where, whyNoSparse), nil
	case class == mxChar:
		letters, err := l.numbers(h.shape)
		if err != nil {
			return nil, err
		}
		return characters(letters), nil
	case class >= mxDouble && class <= mxUint64:
		return l.numbers(h.shape)
	}
	return unreadable(l.where, whyNoObjects), nil
}

func (l *matList) numbers(shape []int) (*Variable, error) {
	if product(shape) == 0 {
		return l.file.numbers(l.where, shape, matElements[miInt8], true, l.rest)
	}
	kind, content := l.next()
	e, known := matElements[kind]
	switch {
	case l.err != nil:
		return nil, l.err
	case kind == miUTF8 && content.size > mostTextBytes:
		return nil, tooMuchText(l.where)
	case kind == miUTF8: // The shape counts letters, not bytes.
		text, err := content.read(l.where, content.size)
		if err != nil {
			return nil, err
		}
		codes, _ := binary.Append(nil, binary.LittleEndian, bytes.Runes(text))
		return l.file.numbers(l.where, shape, element{kind: 'u', size: 4}, true, span{plain{memory(codes)}, 0, int64(len(codes))})
	case !known:
		return nil, damaged(l.where, fmt.Sprintf("its values have the unknown type %d", kind))
	}
	e.bigEndian = l.bigEndian
	return l.file.numbers(l.where, shape, e, true, content)
}

func (l *matList) cells(count int) ([]*Variable, error) {
	list := l.within(l.where, l.rest)
	var cells []*Variable
	for i := range count {
		matrix := list.matrix(cellName(l.where, i))
		cell, err := matrix.variable(matrix.header())
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

func cellName(where string, index int) string { return fmt.Sprintf("%s{%d}", where, index+1) }

// fields looks for the fields only when one is asked for, since that may decompress them all.
func (l *matList) fields() (*Variable, error) {
	width, padded := l.ints(), l.bytes()
	var names []string
	for ; len(width) == 1 && width[0] > 0 && len(padded) >= width[0]; padded = padded[width[0]:] {
		name, _, _ := bytes.Cut(padded[:width[0]], []byte{0})
		names = append(names, string(name))
	}
	find := sync.OnceValue(func() map[string]*matList {
		fields := map[string]*matList{}
		for _, name := range names {
			fields[name] = l.matrix(l.file.member(l.where, name))
		}
		return fields
	})
	return record(l.where, names, func(name string) (*Variable, error) {
		matrix := *find()[name]
		return matrix.variable(matrix.header())
	}), l.err
}
