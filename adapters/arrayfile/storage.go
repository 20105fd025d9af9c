package arrayfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"

	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/adapters/scratch"
	"github.com/percept-vision/percept/ports"
)

// headBytes of a compressed array are enough to describe it.
const headBytes = 4096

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

// packed is bytes that can only be made all at once, which is done when they are first needed.
type packed struct {
	size int64
	head []byte
	fill func(ctx context.Context, to io.WriterAt) error

	mutex    sync.Mutex
	unpacked io.ReaderAt
}

func (f *File) pack(size int64, head []byte, fill func(context.Context, io.WriterAt) error) span {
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
	if p.unpacked != nil {
		return p.unpacked, nil
	}
	if p.size <= mostInMemory {
		data := memory(make([]byte, p.size))
		if err := p.fill(ctx, data); err != nil {
			return nil, err
		}
		p.unpacked = data
		return data, nil
	}
	file, err := scratch.New()
	if err != nil {
		return nil, err
	}
	if err := p.fill(ctx, interruptible{ctx, file}); err != nil {
		file.Close()
		return nil, err
	}
	p.unpacked = file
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

// inflated is the content of a compressed stream. Only its head is decompressed until more is read.
// sizeOf learns the content's size from that head.
func (f *File) inflated(where string, stored int64, open func() (io.Reader, error), sizeOf func(head []byte) int64) (span, error) {
	stream, err := open()
	if err != nil {
		return span{}, streamError(where, err)
	}
	head, err := io.ReadAll(io.LimitReader(stream, headBytes))
	if err != nil {
		return span{}, streamError(where, err)
	}
	size := sizeOf(head)
	if err := checkClaim(where, size, min(stored, f.size)); err != nil {
		return span{}, err
	}
	return f.pack(size, head, func(_ context.Context, to io.WriterAt) error {
		stream, err := open()
		if err != nil {
			return streamError(where, err)
		}
		buffer := make([]byte, min(size+1, 1<<20))
		for done := int64(0); done < size; {
			n, err := io.ReadFull(stream, buffer[:min(int64(len(buffer)), size-done)])
			if err != nil {
				return streamError(where, err)
			}
			if _, err := to.WriteAt(buffer[:n], done); err != nil {
				return err
			}
			done += int64(n)
		}
		// The checksum is tested at the stream's end.
		if _, err := io.Copy(io.Discard, io.LimitReader(stream, headBytes)); err != nil {
			return streamError(where, err)
		}
		return nil
	}), nil
}

// checkClaim refuses a size that the stored bytes cannot hold, before any room is made for it.
func checkClaim(where string, size, stored int64) error {
	if size < 0 || size > mostInMemory && size/hdf5.MostCompression > stored {
		return ports.BadInput("%s is damaged or was not written in full: it claims %d bytes, and holds %d", where, uint64(size), stored)
	}
	return nil
}

func streamError(where string, err error) error {
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return cutOff(where)
	case errors.As(err, new(syscall.Errno)):
		return fmt.Errorf("%s: %w", where, err)
	}
	return damaged(where, err.Error())
}
