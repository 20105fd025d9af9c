package arrayfile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/ports"
)

const (
	// headBytes of a compressed array are enough to describe it.
	headBytes = 4096
	// pieceBytes are decompressed between writes.
	pieceBytes = 1 << 20
)

// buffered feeds a decompressor, whose own buffer is small.
func buffered(stored io.Reader, size int64) io.Reader {
	return bufio.NewReaderSize(stored, int(min(size, 1<<17)))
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
		return copyStream(where, to, stream, size)
	}), nil
}

// copyStream writes each piece while it decompresses the next.
func copyStream(where string, to io.WriterAt, stream io.Reader, size int64) error {
	var writing errgroup.Group
	piece, spare := make([]byte, min(size, pieceBytes)), []byte(nil)
	for done := int64(0); done < size; done += pieceBytes {
		if piece == nil {
			piece = make([]byte, pieceBytes)
		}
		full := piece[:min(pieceBytes, size-done)]
		_, err := io.ReadFull(stream, full)
		if failure := writing.Wait(); failure != nil {
			return failure
		}
		if err != nil {
			return streamError(where, err)
		}
		writing.Go(func() error {
			_, err := to.WriteAt(full, done)
			return err
		})
		piece, spare = spare, piece
	}
	if err := writing.Wait(); err != nil {
		return err
	}
	// The checksum is tested at the stream's end.
	if _, err := io.Copy(io.Discard, io.LimitReader(stream, headBytes)); err != nil {
		return streamError(where, err)
	}
	return nil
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
