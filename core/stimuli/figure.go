// Package stimuli draws illusions from ordinary pictures.
package stimuli

import (
	"encoding/binary"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Figure divides a square into figure and ground. One serves every grating, and it is safe for
// concurrent use.
type Figure struct {
	// Mask is grey: 255 in the figure and 0 in the ground.
	Mask picture.Picture
}

// NewFigure resizes a picture bilinearly to size × size. The figure is where it is above mid-grey.
// The arithmetic is in whole numbers, so every processor finds the same figure.
func NewFigure(source picture.Picture, size int) Figure {
	source = source.Grey()
	mask := picture.New(size, size, 1)
	// Each axis weighs in units of 1/(2 size), so mid-grey is 127.5 (2 size)².
	midGrey := 510 * int64(size) * int64(size)
	columns, blended := neighbours(source.Width, size), make([]int64, source.Width)
	for y, row := range neighbours(source.Height, size) {
		above, below := source.Pixels[row.before*source.Width:], source.Pixels[row.after*source.Width:]
		for x := range blended {
			blended[x] = row.blend(int64(above[x]), int64(below[x]))
		}
		for x, column := range columns {
			if column.blend(blended[column.before], blended[column.after]) > midGrey {
				mask.Pixels[y*size+x] = 255
			}
		}
	}
	return Figure{mask}
}

// Fill returns a grey picture with one texture inside the figure and the other outside it.
func (f Figure) Fill(textures ports.Textures) picture.Picture {
	filled := picture.New(f.Mask.Width, f.Mask.Height, 1)
	blend(filled.Pixels, f.Mask.Pixels, textures.Inside.Pixels, textures.Outside.Pixels)
	return filled
}

// blend chooses between two runs of pixels by a mask, eight at a time.
func blend(out, mask, inside, outside []uint8) {
	word, i := binary.NativeEndian, 0
	for ; i+8 <= len(out); i += 8 {
		chosen := word.Uint64(mask[i:])
		word.PutUint64(out[i:], chosen&word.Uint64(inside[i:])|^chosen&word.Uint64(outside[i:]))
	}
	for ; i < len(out); i++ {
		out[i] = mask[i]&inside[i] | ^mask[i]&outside[i]
	}
}

// pair is the two source pixels on either side of a new pixel's centre.
type pair struct {
	before, after             int
	beforeWeight, afterWeight int64
}

func (p pair) blend(before, after int64) int64 { return p.beforeWeight*before + p.afterWeight*after }

// neighbours puts pixel centres at half-integers, as PyTorch does without align_corners.
func neighbours(from, to int) []pair {
	pairs, unit := make([]pair, to), 2*to
	for i := range pairs {
		centre := max((2*i+1)*from-to, 0)
		before, past := centre/unit, centre%unit
		pairs[i] = pair{before, min(before+1, from-1), int64(unit - past), int64(past)}
	}
	return pairs
}
