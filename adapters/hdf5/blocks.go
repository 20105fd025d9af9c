package hdf5

import (
	"slices"
	"unsafe"

	"github.com/percept-vision/percept/adapters/tiling"
)

// readBlock has the library read and decompress a block.
func (s *session) readBlock(dataset id, t task, into []byte) {
	memorySpace, fileSpace := defaults, defaults
	if !slices.Equal(t.Block.Count, t.Object.Shape) {
		memorySpace, fileSpace = s.selectBlock(dataset, t.Block.Start, t.Block.Count)
	}
	if datatype := s.hold(h5.dGetType(dataset)); s.err == nil {
		s.check(h5.dRead(dataset, datatype, memorySpace, fileSpace, defaults, unsafe.Pointer(&into[0])))
	}
}

// storedChunks appends a block's chunks as they are in the file. It gives no lengths unless each went through all the filters.
func storedChunks(dataset id, t task, stored []byte) (_ []byte, lengths []int) {
	for chunk := range tiling.Tiles(t.Block.Count, t.Object.Chunk) {
		place := chunk.Start
		for axis := range place {
			place[axis] += t.Block.Start[axis]
		}
		var size uint64
		var skipped uint32
		if h5.dGetChunkSize(dataset, toLengths(place), &size) < 0 || size == 0 || size > uint64(min(2*int64(t.Object.chunkBytes())+64, t.File.Bytes)) {
			return stored[:0], nil
		}
		start := len(stored)
		stored = slices.Grow(stored, int(size))[:start+int(size)]
		if h5.dReadChunk(dataset, defaults, toLengths(place), &skipped, &stored[start]) < 0 || skipped != 0 {
			return stored[:0], nil
		}
		lengths = append(lengths, int(size))
	}
	return stored, lengths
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
