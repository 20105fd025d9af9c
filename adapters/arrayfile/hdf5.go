package arrayfile

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/adapters/tiling"
	"github.com/percept-vision/percept/ports"
)

const hdf5Magic = "\x89HDF\r\n\x1a\n"

const classAttribute, emptyAttribute, numpyAttribute = "MATLAB_class", "MATLAB_empty", "Python.numpy.UnderlyingType"

// hdf5Tree reads HDF5 objects as variables. In MAT v7.3, axes are reversed and attributes give the classes.
type hdf5Tree struct {
	*File
	matlab bool
}

func (f *File) readHDF5(matlab bool) (*Variable, error) {
	var attributes []string
	if matlab {
		attributes = []string{classAttribute, emptyAttribute, numpyAttribute}
	}
	file, err := hdf5.Open(f.path, attributes...)
	if err != nil {
		return nil, located(f.path, err)
	}
	f.closeLater(file)
	return hdf5Tree{f, matlab}.group(f.path, file.Root()), nil
}

func located(where string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", where, err)
}

func (t hdf5Tree) group(where string, group *hdf5.Object) *Variable {
	names := slices.DeleteFunc(group.Names, func(name string) bool { return name == "#refs#" || name == "#subsystem#" })
	v := record(where, names, func(name string) (*Variable, error) {
		where := t.member(where, name)
		object, err := group.Member(name)
		if err != nil {
			return nil, located(where, err)
		}
		return t.variable(where, object)
	})
	v.fieldTexts = func() ([]string, error) { return group.MemberStrings(v.names) }
	return v
}

var matlabClasses = strings.Fields("double single logical char cell struct int8 int16 int32 int64 uint8 uint16 uint32 uint64")

func (t hdf5Tree) variable(where string, object *hdf5.Object) (*Variable, error) {
	class := object.Attributes[classAttribute]
	switch _, empty := object.Attributes[emptyAttribute]; {
	case empty:
		return t.numbers(where, []int{0, 0}, element{kind: 'u', size: 1}, false, t.whole())
	case class != "" && !slices.Contains(matlabClasses, class):
		return unreadable(where, whyNoObjects), nil
	case class != "" && class != "struct" && object.Class == hdf5.Group:
		return unreadable(where, whyNoSparse), nil
	case object.Class == hdf5.Group:
		return t.group(where, object), nil
	case object.Class == hdf5.Other:
		return unreadable(where, whyNoOtherTypes), nil
	}
	v, err := t.dataset(where, object)
	if err != nil || class != "char" || v.Kind != Numbers {
		return v, err
	}
	return numpyCharacters(object.Attributes[numpyAttribute], v), nil
}

func (t hdf5Tree) dataset(where string, object *hdf5.Object) (*Variable, error) {
	count, err := countValues(where, append(slices.Clone(object.Shape), object.Size))
	if err == nil {
		err = checkClaim(where, count, min(object.Stored, t.size))
	}
	if err != nil {
		return nil, err
	}
	shape := object.Shape
	if t.matlab {
		shape = tiling.Reversed(shape)
	}
	if object.Class == hdf5.String {
		return &Variable{Where: where, Kind: Text, Shape: shape, texts: func() ([]string, error) {
			if count > mostTextBytes {
				return nil, tooMuchText(where)
			}
			texts, err := object.Strings()
			return texts, located(where, err)
		}}, nil
	}
	stored := t.whole().from(min(object.Offset, t.size))
	if object.Offset == 0 || object.Class == hdf5.Reference {
		stored = t.pack(count, nil, locating(where, object.CopyTo))
	}
	if object.Class == hdf5.Reference {
		return &Variable{Where: where, Kind: Cells, Shape: shape, cells: func() ([]*Variable, error) { return t.cells(where, object, stored) }}, nil
	}
	kind := map[hdf5.Class]byte{hdf5.Float: 'f', hdf5.Signed: 'i', hdf5.Unsigned: 'u'}[object.Class]
	v, err := t.numbers(where, shape, element{kind, object.Size, object.BigEndian}, t.matlab, stored)
	if err == nil && object.Offset == 0 {
		v.unpackReversed = locating(where, object.CopyReversedTo)
	}
	return v, err
}

// locating names the variable in a fault of its file's, but not in one of the scratch file's.
func locating(where string, fill filler) filler {
	return func(ctx context.Context, to io.WriterAt) error {
		err := fill(ctx, to)
		if ports.IsBadInput(err) {
			return located(where, err)
		}
		return err
	}
}

func (t hdf5Tree) cells(where string, object *hdf5.Object, stored span) ([]*Variable, error) {
	references, err := stored.read(where, stored.size)
	if err != nil {
		return nil, err
	}
	var cells []*Variable
	for reference := range slices.Chunk(references, 8) {
		where := cellName(where, len(cells))
		target, err := object.Follow(binary.NativeEndian.Uint64(reference))
		if err != nil {
			return nil, located(where, err)
		}
		cell, err := t.variable(where, target)
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

// numpyCharacters also cuts apart a NumPy array of strings, which hdf5storage joins into one row.
func numpyCharacters(numpyType string, letters *Variable) *Variable {
	length := 0
	for prefix, letterBits := range map[string]int{"str": 32, "bytes": 8} {
		if bits, err := strconv.Atoi(strings.TrimPrefix(numpyType, prefix)); err == nil {
			length = bits / letterBits
		}
	}
	if length > 0 && letters.Len()%length == 0 {
		// A copy, since rowMajor may yet be made from the original.
		cut := *letters
		cut.Shape, cut.stored, cut.columnMajor = []int{letters.Len() / length, length}, letters.rowMajor, false
		letters = &cut
	}
	return characters(letters)
}
