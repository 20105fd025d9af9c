package hdf5

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/percept-vision/percept/adapters/tiling"
)

const (
	deflateFilter, shuffleFilter, fletcherFilter = 1, 2, 3
	fletcherBytes                                = 4

	largestChunk = 1 << 28
	// MostCompression is a little over the best that deflate can do.
	MostCompression = 1100
)

// chunkBytes is at most largestChunk.
func (o *Description) chunkBytes() int {
	size := o.Size
	for _, length := range o.Chunk {
		size = min(size*min(length, largestChunk), largestChunk)
	}
	return size
}

// inflateBlock decompresses a block's chunks itself, since the library does so on only one core at a
// time. It gives up on anything unusual or wrong, which the library then reads or explains.
func (o *Object) inflateBlock(block tiling.Box, room *blockRoom) bool {
	chunkBytes := o.chunkBytes()
	unknown := func(filter int32) bool { return filter < deflateFilter || filter > fletcherFilter }
	if o.Class == Reference || chunkBytes == largestChunk || !slices.Contains(o.Filters, deflateFilter) || slices.ContainsFunc(o.Filters, unknown) {
		return false
	}
	stored, err := o.ask(task{Verb: readChunks, Block: block}, room.spare)
	if err != nil || len(stored.Lengths) == 0 || chunkBytes/MostCompression > stored.Lengths[0] {
		return false
	}
	undoer := &room.undoer
	room.spare, undoer.size = stored.data, o.Size
	for i, spare := range undoer.spare {
		undoer.spare[i] = resized(spare, chunkBytes+2*fletcherBytes)
	}
	for chunk := range tiling.Tiles(block.Count, o.Chunk) {
		values := undoer.undo(o.Filters, stored.data[:stored.Lengths[0]])
		if stored.data, stored.Lengths = stored.data[stored.Lengths[0]:], stored.Lengths[1:]; len(values) != chunkBytes {
			return false
		}
		for run := range chunk.Runs(o.Chunk, block.Count, o.Size) {
			copy(room.values[run.To:][:run.Length], values[run.From:])
		}
	}
	return true
}

type filterUndoer struct {
	size int
	// Each filter writes to the spare buffer that the last did not.
	spare  [2][]byte
	stream io.ReadCloser
}

// undo returns nil if it fails. Fletcher's checksum is only dropped: deflate's own covers the values.
func (u *filterUndoer) undo(filters []int32, data []byte) []byte {
	for _, filter := range slices.Backward(filters) {
		switch filter {
		case fletcherFilter:
			data = data[:max(len(data)-fletcherBytes, 0)]
			continue
		case deflateFilter:
			data = u.inflate(data, u.spare[0])
		case shuffleFilter:
			data = unshuffle(data, u.spare[0], u.size)
		}
		u.spare[0], u.spare[1] = u.spare[1], u.spare[0]
	}
	return data
}

func (u *filterUndoer) inflate(data, into []byte) []byte {
	var err error
	if resetter, ok := u.stream.(zlib.Resetter); ok {
		err = resetter.Reset(bytes.NewReader(data), nil)
	} else {
		u.stream, err = zlib.NewReader(bytes.NewReader(data))
	}
	for filled := 0; err == nil && filled < len(into); {
		var n int
		n, err = u.stream.Read(into[filled:])
		if filled += n; errors.Is(err, io.EOF) {
			return into[:filled]
		}
	}
	return nil
}
