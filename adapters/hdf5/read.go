package hdf5

import (
	"context"
	"io"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sync/errgroup"
)

// mostBlocks bounds the blocks that are in memory at once.
const mostBlocks = 8

// blockBytes is how much is read at a time, unless one chunk is more. Tests lower it.
var blockBytes = 16 << 20

// CopyTo writes a dataset's numbers or references, row-major and in the file's own type, from several
// goroutines. It reads blocks of whole chunks, so each is decompressed once and memory does not grow
// with the dataset.
func (o *Object) CopyTo(to io.WriterAt) error {
	if product(o.Shape) == 0 {
		return nil
	}
	block := o.block()
	workers := min(runtime.GOMAXPROCS(0), mostBlocks)
	idle := make(chan []byte, workers)
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(workers)
	for start, count := range tiles(o.Shape, block) {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error {
			var buffer []byte
			select {
			case buffer = <-idle:
			default:
				buffer = make([]byte, product(block)*o.Size)
			}
			defer func() { idle <- buffer }()
			if !o.inflateBlock(start, count, buffer) {
				if err := o.readBlock(start, count, buffer); err != nil {
					return err
				}
			}
			for run := range runs(count, count, o.Shape, start, o.Size) {
				if _, err := to.WriteAt(buffer[run.from:][:run.length], int64(run.to)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// block widens a chunk, from the last axis back, for as long as it fits blockBytes.
func (o *Object) block() []int {
	block := slices.Repeat([]int{1}, len(o.Shape))
	for axis, length := range o.chunk {
		block[axis] = min(length, o.Shape[axis])
	}
	for axis := len(block) - 1; axis >= 0; axis-- {
		block[axis] = min(o.Shape[axis], block[axis]*max(blockBytes/(product(block)*o.Size), 1))
	}
	return block
}

func (o *Object) readBlock(start, count []int, into []byte) error {
	return o.with(func(s *session, dataset id) {
		memorySpace, fileSpace := defaults, defaults
		if !slices.Equal(count, o.Shape) {
			memorySpace, fileSpace = s.selectBlock(dataset, start, count)
		}
		if datatype := s.hold(h5.dGetType(dataset)); s.err == nil {
			s.check(h5.dRead(dataset, datatype, memorySpace, fileSpace, defaults, unsafe.Pointer(&into[0])))
		}
	})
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
