package hdf5

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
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
func (o *Object) inflateBlock(start, count []int, into []byte) bool {
	chunkBytes := o.chunkBytes()
	unknown := func(filter int32) bool { return filter < deflateFilter || filter > fletcherFilter }
	if o.Class == Reference || chunkBytes == largestChunk || !slices.Contains(o.Filters, deflateFilter) || slices.ContainsFunc(o.Filters, unknown) {
		return false
	}
	stored, err := o.ask(task{Verb: readChunks, Start: start, Count: count}, nil)
	if err != nil || len(stored.Lengths) == 0 || chunkBytes/MostCompression > stored.Lengths[0] {
		return false
	}
	undoer := filterUndoer{size: o.Size, spare: [2][]byte{make([]byte, chunkBytes+2*fletcherBytes), make([]byte, chunkBytes+2*fletcherBytes)}}
	for place, box := range tiles(count, o.Chunk) {
		values := undoer.undo(o.Filters, stored.data[:stored.Lengths[0]])
		if stored.data, stored.Lengths = stored.data[stored.Lengths[0]:], stored.Lengths[1:]; len(values) != chunkBytes {
			return false
		}
		for run := range runs(box, o.Chunk, count, place, o.Size) {
			copy(into[run.to:][:run.length], values[run.from:])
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

// unshuffle takes the first bytes of all values, then all the second bytes, and so on.
func unshuffle(data, into []byte, size int) []byte {
	if len(data) > len(into) {
		return nil
	}
	count, plane := len(data)/size, 0
	for ; plane+4 <= size; plane += 4 {
		a, b, c, d := data[plane*count:][:count], data[(plane+1)*count:][:count], data[(plane+2)*count:][:count], data[(plane+3)*count:][:count]
		for i := range a {
			binary.LittleEndian.PutUint32(into[i*size+plane:], uint32(a[i])|uint32(b[i])<<8|uint32(c[i])<<16|uint32(d[i])<<24)
		}
	}
	for ; plane < size; plane++ {
		for i, value := range data[plane*count:][:count] {
			into[i*size+plane] = value
		}
	}
	copy(into[count*size:], data[count*size:])
	return into[:len(data)]
}
