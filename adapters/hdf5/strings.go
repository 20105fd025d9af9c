package hdf5

import (
	"bytes"
	"strings"
	"unsafe"
)

// longestName is far above the class names that attributes are read for, and the names in a label map.
const longestName = 1 << 10

func (s *session) attribute(object id, name string) string {
	attribute := s.hold(h5.aOpen(object, name, defaults))
	datatype := s.hold(h5.aGetType(attribute))
	if h5.tGetClass(datatype) != stringClass || h5.tGetSize(datatype) > longestName || h5.sGetPoints(s.hold(h5.aGetSpace(attribute))) != 1 {
		return ""
	}
	return s.readStrings(datatype, 1, func(into unsafe.Pointer) int32 { return h5.aRead(attribute, datatype, into) })[0]
}

func (s *session) strings(dataset id, count int) []string {
	datatype := s.hold(h5.dGetType(dataset))
	return s.readStrings(datatype, count, func(into unsafe.Pointer) int32 {
		return h5.dRead(dataset, datatype, defaults, defaults, defaults, into)
	})
}

func (s *session) memberStrings(file, group id, names []string) (texts []string) {
	for _, name := range names {
		var member Description
		dataset := s.follow(file, s.refer(group, name))
		member.describeDataset(s, dataset)
		if member.Class != String || len(member.Shape) > 0 || member.Size > longestName {
			s.refuse("%s is not one short string", name)
		}
		if s.err != nil {
			return nil
		}
		texts = append(texts, s.strings(dataset, 1)...)
	}
	return texts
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
