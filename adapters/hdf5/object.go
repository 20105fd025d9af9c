package hdf5

import (
	"math"
	"slices"
)

// File is an HDF5 file that is open for reading. It is safe for concurrent use.
type File struct{ id id }

// Open opens a file. What is wrong with a file is bad input, and does not name its path.
func Open(path string) (*File, error) {
	if err := Load(); err != nil {
		return nil, err
	}
	file := new(File)
	return file, call(func(s *session) {
		if file.id = h5.fOpen(path, 0, defaults); file.id < 0 {
			s.check(-1)
		}
	})
}

// Close ends the use of the file and its objects.
func (f *File) Close() error {
	return call(func(s *session) { s.check(h5.iDecRef(f.id)) })
}

// Class says what an object holds.
type Class int

// The classes. Other covers compounds, numbers of odd widths, and the like.
const (
	Other Class = iota
	Group
	Float
	Signed
	Unsigned
	String
	Reference
)

// Object describes a group or a dataset. It holds nothing open.
type Object struct {
	Class Class
	// Shape is row-major, and empty for a scalar.
	Shape []int
	// Size is the bytes of one value.
	Size      int
	BigEndian bool
	// Stored is the bytes that the values take in the file.
	Stored int64
	// Offset is where they start, if they lie together uncompressed. Otherwise it is 0.
	Offset int64

	file      *File
	reference uint64
	chunk     []int
	// filters are in the order in which they were applied.
	filters []int32
}

// Root returns the group that holds all others.
func (f *File) Root() (*Object, error) {
	root := &Object{Class: Group, file: f}
	return root, call(func(s *session) { s.check(h5.rCreate(&root.reference, f.id, "/", 0, -1)) })
}

// Names lists a group's members.
func (o *Object) Names() (names []string, err error) {
	err = o.with(func(s *session, group id) {
		h5.visited = nil
		s.check(h5.lIterate(group, 0, 0, nil, h5.visitLink, 0))
		names = h5.visited
	})
	return names, err
}

// Member describes a member of a group.
func (o *Object) Member(name string) (*Object, error) {
	var reference uint64
	if err := o.with(func(s *session, group id) { s.check(h5.rCreate(&reference, group, name, 0, -1)) }); err != nil {
		return nil, err
	}
	return o.Follow(reference)
}

// Follow describes the object that a value of the class Reference points to.
func (o *Object) Follow(reference uint64) (*Object, error) {
	target := &Object{file: o.file, reference: reference}
	return target, target.with(func(s *session, object id) {
		switch h5.iGetType(object) {
		case groupID:
			target.Class = Group
		case datasetID:
			target.describeDataset(s, object)
		}
	})
}

func (o *Object) with(work func(s *session, object id)) error {
	return call(func(s *session) {
		if object := s.hold(h5.rDereference(o.file.id, defaults, 0, &o.reference)); s.err == nil {
			work(s, object)
		}
	})
}

func (o *Object) describeDataset(s *session, dataset id) {
	list := s.hold(h5.dGetCreatePlist(dataset))
	layout := s.check(h5.pGetLayout(list))
	if layout == virtualLayout || s.check(h5.pGetExternal(list)) > 0 {
		s.refuse("its values are kept in other files, which are not followed: save it as an ordinary dataset")
	}
	if s.err != nil {
		return // Even to ask for a virtual dataset's shape may open its sources.
	}
	var lengths [mostAxes]uint64
	space := s.hold(h5.dGetSpace(dataset))
	o.Shape = toInts(lengths[:max(s.check(h5.sGetDims(space, &lengths[0], nil)), 0)])
	if len(o.Shape) == 0 && h5.sGetPoints(space) == 0 {
		o.Shape = []int{0}
	}
	o.describeType(s.hold(h5.dGetType(dataset)))
	o.Stored = int64(min(h5.dGetStorageSize(dataset), math.MaxInt64))
	switch {
	case layout == contiguousLayout && o.Stored > 0:
		o.Offset = max(h5.dGetOffset(dataset), 0)
	case layout == chunkedLayout:
		o.chunk = toInts(lengths[:max(s.check(h5.pGetChunk(list, mostAxes, &lengths[0])), 0)])
		if len(o.chunk) != len(o.Shape) || slices.Contains(o.chunk, 0) {
			s.refuse("the file is damaged: chunks of shape %v do not suit the shape %v", o.chunk, o.Shape)
		}
		for i := range s.check(h5.pGetFilters(list)) {
			o.filters = append(o.filters, h5.pGetFilter(list, uint32(i), 0, 0, 0, 0, 0, 0))
		}
	}
}

// exponentBias tells IEEE's floats, by their size, from others such as bfloat16.
var exponentBias = map[int]uintptr{2: 15, 4: 127, 8: 1023}

func (o *Object) describeType(datatype id) {
	o.Size = int(h5.tGetSize(datatype))
	o.BigEndian = h5.tGetOrder(datatype) == bigEndianOrder
	whole := slices.Contains([]int{1, 2, 4, 8}, o.Size) && int(h5.tGetPrecision(datatype)) == 8*o.Size
	switch class := h5.tGetClass(datatype); {
	case class == stringClass:
		o.Class = String
	case class == referenceClass && o.Size == 8:
		o.Class = Reference
	case class == floatClass && whole && h5.tGetEbias(datatype) == exponentBias[o.Size]:
		o.Class = Float
	case (class == integerClass || class == enumClass) && whole:
		o.Class = Unsigned
		if h5.tGetSign(datatype) == 1 {
			o.Class = Signed
		}
	}
}

func toInts(lengths []uint64) []int {
	ints := make([]int, len(lengths))
	for i, length := range lengths {
		ints[i] = int(min(length, math.MaxInt))
	}
	return ints
}
