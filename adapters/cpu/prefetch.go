package cpu

import "github.com/percept-vision/percept/adapters/cpu/kernels"

// prefetchWidth is what a product's kernel fetches at once.
const prefetchWidth = 4 * kernels.Block

// region is a rectangle of memory that a product will soon read. Its kernels fetch it meanwhile,
// going down the rows, prefetchWidth columns at a time.
type region struct {
	start              *float32
	rows, width, pitch int
	// row is the next to fetch.
	row int
}

func newRegion(start *float32, rows, width, pitch int) region {
	if width == pitch {
		rows, width, pitch = ceilDiv(rows*width, prefetchWidth), prefetchWidth, prefetchWidth
	}
	return region{start: start, rows: rows, width: width, pitch: pitch}
}

func (r *region) done() bool { return r.width <= 0 }

// take plans one call of a kernel: what it fetches, and for how many of the tiles that remain.
func (r *region) take(remaining, depth int) (ahead *float32, tiles, step int) {
	rowsInTile := depth / 4
	if r.done() || rowsInTile == 0 {
		return r.start, remaining, 0
	}
	ahead, tiles = kernels.At(r.start, r.row*r.pitch), min(remaining, ceilDiv(r.rows-r.row, rowsInTile))
	if r.row += tiles * rowsInTile; r.row >= r.rows {
		if r.row, r.width = 0, r.width-prefetchWidth; !r.done() {
			r.start = kernels.At(r.start, prefetchWidth)
		}
	}
	return ahead, tiles, r.pitch
}

// slabOfA is what a block reads of A for the strips that start at some depth.
func (p *multiplier) slabOfA(at corner, start int) region {
	rows, _ := p.extent(at)
	first, depth := &at.a[at.row*p.aRow+start*p.aStep], min(p.b.blockDepth, p.depth-start)
	if p.aStep == 1 {
		return newRegion(first, rows, depth, p.aRow)
	}
	return newRegion(first, depth, rows, p.aStep)
}

func (p *multiplier) stripOfB(b []float32, start, column int) region {
	depth, width := min(p.b.blockDepth, p.depth-start), min(p.b.width, p.n-column)
	switch {
	case p.m <= kernels.ProductRows:
		// The strips are then one stream, which the processor follows best by itself.
		return region{}
	case p.packed:
		return newRegion(&b[p.b.offset(start, column)], depth, p.b.width, p.b.width)
	case p.b.transposed:
		return newRegion(&b[column*p.depth+start], width, depth, p.depth)
	}
	return newRegion(&b[start*p.n+column], depth, width, p.n)
}
