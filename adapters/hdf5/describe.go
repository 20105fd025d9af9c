package hdf5

import (
	"math"
	"slices"
)

// describe says all that may be asked of an object but its values, since each request costs more than this does.
func describe(s *session, t task, file id, reference uint64) Description {
	o, object := Description{Reference: reference, Attributes: map[string]string{}}, s.follow(file, reference)
	switch h5.iGetType(object) {
	case groupID:
		h5.visited = nil
		s.check(h5.lIterate(object, 0, 0, nil, h5.visitLink, 0))
		o.Class, o.Names = Group, h5.visited
	case datasetID:
		o.describeDataset(s, object)
	}
	for _, name := range t.File.Attributes {
		if s.err == nil && s.check(h5.aExists(object, name)) > 0 {
			o.Attributes[name] = s.attribute(object, name)
		}
	}
	return o
}

func describeMember(s *session, t task, file, group id, name string) Description {
	reference := s.refer(group, name)
	if s.err != nil {
		return Description{}
	}
	return describe(s, t, file, reference)
}

func (s *session) refer(group id, name string) (reference uint64) {
	s.check(h5.rCreate(&reference, group, name, 0, -1))
	return reference
}

func (s *session) follow(file id, reference uint64) id {
	return s.hold(h5.rDereference(file, defaults, 0, &reference))
}

func (o *Description) describeDataset(s *session, dataset id) {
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
		o.Chunk = toInts(lengths[:max(s.check(h5.pGetChunk(list, mostAxes, &lengths[0])), 0)])
		if len(o.Chunk) != len(o.Shape) || slices.Contains(o.Chunk, 0) {
			s.refuse("the file is damaged: chunks of shape %v do not suit the shape %v", o.Chunk, o.Shape)
		}
		for i := range s.check(h5.pGetFilters(list)) {
			o.Filters = append(o.Filters, h5.pGetFilter(list, uint32(i), 0, 0, 0, 0, 0, 0))
		}
	}
}

// exponentBias tells IEEE's floats, by their size, from others such as bfloat16.
var exponentBias = map[int]uintptr{2: 15, 4: 127, 8: 1023}

func (o *Description) describeType(datatype id) {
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
