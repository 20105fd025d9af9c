package hdf5

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/percept-vision/percept/adapters/tiling"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/parallel"
)

// mostBlocks bounds the blocks that are in memory at once.
const mostBlocks = 8

// blockBytes is how much is read at a time, unless one chunk is more. Tests lower it.
var blockBytes = 4 << 20

// CopyTo writes a dataset's numbers or references, row-major and in the file's own type, from several
// goroutines. It reads blocks of whole chunks, so each is decompressed once and memory does not grow
// with the dataset.
func (o *Object) CopyTo(ctx context.Context, to io.WriterAt) error {
	return o.eachBlock(ctx, false, func(block tiling.Box, room *blockRoom) error {
		return block.Write(to, o.Shape, room.values, o.Size)
	})
}

// CopyReversedTo is CopyTo with the axes, of which there must be one or more, in the opposite order.
func (o *Object) CopyReversedTo(ctx context.Context, to io.WriterAt) error {
	return o.eachBlock(ctx, true, func(block tiling.Box, room *blockRoom) error {
		block = tiling.Box{Start: tiling.Reversed(block.Start), Count: tiling.Reversed(block.Count)}
		room.spare = resized(room.spare, len(room.values))
		tiling.ToRowMajor(room.spare, room.values, block.Count, o.Size)
		return block.Write(to, tiling.Reversed(o.Shape), room.spare, o.Size)
	})
}

// blockRoom serves block after block, since fresh memory costs more than to decompress into it.
type blockRoom struct {
	values []byte
	// spare holds the stored chunks, and is free once they are decompressed.
	spare  []byte
	undoer filterUndoer
}

func (o *Object) eachBlock(ctx context.Context, reversed bool, use func(tiling.Box, *blockRoom) error) error {
	if product(o.Shape) == 0 {
		return nil
	}
	blocks := slices.Collect(tiling.Tiles(o.Shape, o.block(reversed)))
	rooms := sync.Pool{New: func() any { return new(blockRoom) }}
	return parallel.AtMost(ctx, mostBlocks, len(blocks), func(i int) error {
		room := rooms.Get().(*blockRoom)
		defer rooms.Put(room)
		room.values = resized(room.values, product(blocks[i].Count)*o.Size)
		if !o.inflateBlock(blocks[i], room) {
			if err := o.readBlock(blocks[i], room.values); err != nil {
				return err
			}
		}
		return use(blocks[i], room)
	})
}

// block widens a chunk for as long as it fits blockBytes, first along the axis that is written last, so that writes are long.
func (o *Object) block(reversed bool) []int {
	block := slices.Repeat([]int{1}, len(o.Shape))
	for axis, length := range o.Chunk {
		block[axis] = min(length, o.Shape[axis])
	}
	for axis := range block {
		if !reversed {
			axis = len(block) - 1 - axis
		}
		block[axis] = min(o.Shape[axis], block[axis]*max(blockBytes/(product(block)*o.Size), 1))
	}
	return block
}

func (o *Object) readBlock(block tiling.Box, into []byte) error {
	_, err := o.ask(task{Verb: readBlock, Block: block}, into)
	return err
}

func resized(buffer []byte, length int) []byte { return slices.Grow(buffer[:0], length)[:length] }

func product(lengths []int) int { return graph.Shape(lengths).Size() }
