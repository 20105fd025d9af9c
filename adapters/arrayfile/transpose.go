package arrayfile

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/percept-vision/percept/adapters/tiling"
	"github.com/percept-vision/percept/core/parallel"
)

const (
	// A tile has whole rows unless they are too few, since one long write saves more than long reads do.
	// Otherwise it has narrowTileRows, which is no power of two, as that would crowd the cache.
	narrowTileRows = 250
	// mostTiles are turned at once, and share mostInMemory.
	mostTiles = 4
)

// Transposed reverses the axes of numbers, as NumPy's .T does.
func (v *Variable) Transposed() *Variable {
	turned := *v
	turned.Shape, turned.columnMajor = tiling.Reversed(v.Shape), !v.columnMajor
	turned.arrange()
	return &turned
}

func (v *Variable) arrange() {
	v.rowMajor = v.stored
	if v.Kind == Numbers && v.columnMajor && !v.IsVector() {
		v.rowMajor = v.file.pack(v.stored.size, nil, v.transpose)
	}
}

// transpose writes a column-major array row-major.
func (v *Variable) transpose(ctx context.Context, to io.WriterAt) error {
	if v.unpackReversed != nil {
		return v.unpackReversed(ctx, to)
	}
	from, err := v.stored.source.ready(ctx)
	if err != nil {
		return err
	}
	whole, small := to.(memory)
	if !small {
		return v.transposeTiles(ctx, to, from)
	}
	stored := make([]byte, len(whole))
	err = readFull(v.Where, from, stored, v.stored.offset)
	tiling.ToRowMajor(whole, stored, v.Shape, v.element.size)
	return err
}

// transposeTiles takes the array as a matrix, with all axes but the first as its columns.
func (v *Variable) transposeTiles(ctx context.Context, to io.WriterAt, from io.ReaderAt) error {
	rows, width, size := v.Shape[0], product(v.Shape[1:]), v.element.size
	tileValues := int(mostInMemory) / mostTiles / size
	tileRows := tileValues / width
	if tileRows < narrowTileRows/2 {
		tileRows = narrowTileRows
	}
	tileRows = min(tileRows, rows)
	tileColumns := min(width, max(tileValues/tileRows, 1))
	tiles := slices.Collect(tiling.Tiles([]int{rows, width}, []int{tileRows, tileColumns}))
	rooms := sync.Pool{New: func() any {
		return &[2][]byte{make([]byte, tileRows*tileColumns*size), make([]byte, tileRows*tileColumns*size)}
	}}
	return parallel.AtMost(ctx, mostTiles, len(tiles), func(i int) error {
		room := rooms.Get().(*[2][]byte)
		defer rooms.Put(room)
		tile, stored, turned := tiles[i], room[0], room[1]
		top, left, columnBytes := tile.Start[0], tile.Start[1], tile.Count[0]*size
		for column := range tile.Count[1] {
			position := tiling.ColumnMajorPosition(left+column, v.Shape[1:])*rows + top
			if err := readFull(v.Where, from, stored[column*columnBytes:][:columnBytes], v.stored.offset+int64(position*size)); err != nil {
				return err
			}
		}
		tiling.ToRowMajor(turned, stored, tile.Count, size)
		return tile.Write(to, []int{rows, width}, turned, size)
	})
}
