package arrayfile

import (
	"context"
	"io"
	"slices"
)

// A tile is as wide as it can be, since long writes save more than long reads do. Its least height is
// no power of two, which would crowd the cache.
const lowestTile = 250

// transpose writes a column-major array row-major. A large one goes tile by tile.
func (v *Variable) transpose(ctx context.Context, to io.WriterAt) error {
	from, err := v.stored.source.ready(ctx)
	if err != nil {
		return err
	}
	size := v.element.size
	if whole, small := to.(memory); small {
		stored := make([]byte, len(whole))
		err := readFull(v.Where, from, stored, v.stored.offset)
		reverseAxes(whole, stored, v.Shape, size)
		return err
	}
	rows, width := v.Shape[0], product(v.Shape[1:])
	tileValues := int(mostInMemory) / size
	tileRows := min(rows, max(tileValues/width, lowestTile))
	tileColumns := min(width, max(tileValues/tileRows, 1))
	stored, turned := make([]byte, tileRows*tileColumns*size), make([]byte, tileRows*tileColumns*size)
	for top := 0; top < rows; top += tileRows {
		height := min(tileRows, rows-top)
		for left := 0; left < width; left += tileColumns {
			columns := min(tileColumns, width-left)
			for i := range columns {
				position := columnMajorPosition(left+i, v.Shape[1:])*rows + top
				if err := readFull(v.Where, from, stored[i*height*size:][:height*size], v.stored.offset+int64(position*size)); err != nil {
					return err
				}
			}
			reverseAxes(turned, stored, []int{height, columns}, size)
			together := 1
			if columns == width {
				together = height
			}
			for i := 0; i < height; i += together {
				if _, err := to.WriteAt(turned[i*columns*size:][:together*columns*size], int64(((top+i)*width+left)*size)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func columnMajorPosition(rowMajor int, shape []int) int {
	position := 0
	for _, length := range slices.Backward(shape) {
		position = position*length + rowMajor%length
		rowMajor /= length
	}
	return position
}

// reverseAxes copies a column-major array of some shape to a row-major one.
func reverseAxes(into, from []byte, shape []int, size int) {
	switch size {
	case 8:
		reverseAxesOf(view[uint64](into), view[uint64](from), shape)
	case 4:
		reverseAxesOf(view[uint32](into), view[uint32](from), shape)
	case 2:
		reverseAxesOf(view[uint16](into), view[uint16](from), shape)
	default:
		reverseAxesOf(into, from, shape)
	}
}

// reverseAxesOf fills the rows in the order in which they start in from, so that each finds its values
// in the cache lines that the one before it fetched.
func reverseAxesOf[T number](into, from []T, shape []int) {
	outer, length := shape[:len(shape)-1], shape[len(shape)-1]
	rows, neighbours := product(outer), product(outer[:min(1, len(outer))])
	turned, apart := reversed(outer), rows/max(neighbours, 1)*length
	for first := 0; first < rows; first += neighbours {
		start := columnMajorPosition(first, turned) * length
		for row := range neighbours {
			position, target := first+row, into[start+row*apart:][:length]
			for i := range target {
				target[i] = from[position]
				position += rows
			}
		}
	}
}
