package hdf5

import (
	"context"
	"io"
	"runtime"
	"slices"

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
	for axis, length := range o.Chunk {
		block[axis] = min(length, o.Shape[axis])
	}
	for axis := len(block) - 1; axis >= 0; axis-- {
		block[axis] = min(o.Shape[axis], block[axis]*max(blockBytes/(product(block)*o.Size), 1))
	}
	return block
}

func (o *Object) readBlock(start, count []int, into []byte) error {
	_, err := o.ask(task{Verb: readBlock, Start: start, Count: count}, into)
	return err
}
