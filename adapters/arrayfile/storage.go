package arrayfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/percept-vision/percept/adapters/scratch"
)

// mostInMemory is the size above which an unpacked array is kept in a scratch file. Tests lower it.
var mostInMemory int64 = 32 << 20

// span is a run of bytes that can be read at any place.
type span struct {
	source       source
	offset, size int64
}

type source interface {
	// ready does any unpacking that is still to do.
	ready(ctx context.Context) (io.ReaderAt, error)
	io.ReaderAt
}

func (s span) from(offset int64) span { return span{s.source, s.offset + offset, s.size - offset} }
func (s span) first(size int64) span  { return span{s.source, s.offset, size} }

// read takes a few bytes of a header.
func (s span) read(where string, count int64) ([]byte, error) {
	if count > s.size {
		return nil, cutOff(where)
	}
	data := make([]byte, count)
	return data, readFull(where, s.source, data, s.offset)
}

func readFull(where string, from io.ReaderAt, into []byte, offset int64) error {
	n, err := from.ReadAt(into, offset)
	switch {
	case n == len(into):
		return nil
	case errors.Is(err, io.EOF):
		return cutOff(where)
	}
	return err
}

// plain is bytes that need no unpacking.
type plain struct{ io.ReaderAt }

func (p plain) ready(context.Context) (io.ReaderAt, error) { return p.ReaderAt, nil }

func (f *File) whole() span { return span{plain{f.disk}, 0, f.size} }

// filler writes all of some bytes, in any order and from any goroutines.
type filler func(ctx context.Context, to io.WriterAt) error

// packed is bytes that can only be made all at once, which is done when they are first needed.
type packed struct {
	size int64
	head []byte
	fill filler

	mutex    sync.Mutex
	unpacked io.ReaderAt
	// failure is kept, so that the readers who wait do not each try again.
	failure error
}

func (f *File) pack(size int64, head []byte, fill filler) span {
	p := &packed{size: size, head: head, fill: fill}
	f.closeLater(p)
	return span{p, 0, size}
}

func (p *packed) ReadAt(into []byte, offset int64) (int, error) {
	if offset+int64(len(into)) <= int64(len(p.head)) {
		return copy(into, p.head[offset:]), nil
	}
	unpacked, err := p.ready(context.Background())
	if err != nil {
		return 0, err
	}
	return unpacked.ReadAt(into, offset)
}

func (p *packed) ready(ctx context.Context) (io.ReaderAt, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.unpacked != nil || p.failure != nil {
		return p.unpacked, p.failure
	}
	unpacked, err := p.unpack(ctx)
	if err == nil {
		p.unpacked = unpacked
	} else if ctx.Err() == nil {
		p.failure = err
	}
	return unpacked, err
}

func (p *packed) unpack(ctx context.Context) (io.ReaderAt, error) {
	if p.size <= mostInMemory {
		data := memory(make([]byte, p.size))
		return data, p.fill(ctx, data)
	}
	file, err := scratch.New()
	if err != nil {
		return nil, err
	}
	if err := p.fill(ctx, interruptible{ctx, file}); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func (p *packed) Close() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if file, ok := p.unpacked.(io.Closer); ok {
		return file.Close()
	}
	return nil
}

type memory []byte

func (m memory) ReadAt(into []byte, offset int64) (int, error) {
	return bytes.NewReader(m).ReadAt(into, offset)
}

func (m memory) WriteAt(data []byte, offset int64) (int, error) { return copy(m[offset:], data), nil }

type interruptible struct {
	ctx context.Context
	to  io.WriterAt
}

func (w interruptible) WriteAt(data []byte, offset int64) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.WriteAt(data, offset)
}
