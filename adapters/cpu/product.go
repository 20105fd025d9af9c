package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// Blocks of a matrix product, in elements. A panel of B stays in the first cache while a block of
// A streams past it from the second.
const (
	panelSize    = 3072
	blockSize    = 32 << 10
	widestBlock  = 512
	tallestBlock = 768
)

// leastOperations make a part of a product worth handing to another core.
const leastOperations = 1 << 21

// product is a MatMul whose inputs may have gone through pairUp, and its second through packPanels.
type product struct {
	graph.MatMul
	paired, packed bool
}

// Check accepts packed shapes, which the lowering made from ones that were checked.
func (product) Check([]graph.Shape, graph.Shape) error { return nil }

func (op product) isPlain() bool { return !op.paired && !op.packed }

// multiplier computes C = A × B, where A is m × depth and B is depth × n.
type multiplier struct {
	kernels     *kernels.Set
	tiles       *[kernels.ProductRows][]kernels.Product
	m, depth, n int
	aRow, aStep int
	b           panels
	packed      bool
	// copiesA and copiesB mean that blocks are laid out afresh in scratch memory.
	copiesA, copiesB      bool
	blockRows, blockWidth int
}

func (op product) task(k *kernels.Set, in []compile.Operand, out compile.Operand, cores int) task {
	// The axes that the result lacks are summed. Matrices that share B go one after another.
	var stacked, sharing, summed compile.Nest
	for _, a := range compile.NewNest(op.Stack(in[0].Shape, in[1].Shape), in[0].Shape.Strides(), in[1].Shape.Strides(), out.Shape.Strides()) {
		switch {
		case a.Strides[2] == 0:
			summed = append(summed, a)
		case a.Strides[1] == 0:
			sharing = append(sharing, a)
		default:
			stacked = append(stacked, a)
		}
	}
	m, depth, _ := op.Sizes(in[0].Shape, out.Shape)
	n := out.Shape[len(out.Shape)-1]
	// Where they also lie one after another, they are one tall matrix.
	if outer, last := sharing.SplitLast(3); !op.TransposeA && last.Strides[0] == m*depth && last.Strides[2] == m*n {
		sharing, m = outer, m*last.Length
	}
	stacked = append(stacked, sharing...)
	p := newMultiplier(k, op, m, depth, n)
	operations := 2 * stacked.Count() * summed.Count() * m * depth * n
	if op.paired {
		operations *= 2
	}
	p.divide(ceilDiv(wantedParts(cores, operations, leastOperations), stacked.Count()))
	down, across := ceilDiv(p.m, p.blockRows), ceilDiv(p.n, p.blockWidth)
	return task{parts: stacked.Count() * down * across, scratch: p.scratch(), operations: operations, run: func(w *worker, part int) {
		matrix, row, column := part/(down*across), part/across%down*p.blockRows, part%across*p.blockWidth
		c := w.data(out.Place)[stacked.Offset(matrix, 2):]
		w.awaitTurn()
		for term := range summed.Count() {
			a := w.data(in[0].Place)[stacked.Offset(matrix, 0)+summed.Offset(term, 0):]
			b := w.data(in[1].Place)[stacked.Offset(matrix, 1)+summed.Offset(term, 1):]
			p.block(c, a, b, w.scratch.values, row, column, term > 0 || w.adds(out))
		}
	}}
}

func newMultiplier(k *kernels.Set, op product, m, depth, n int) *multiplier {
	p := &multiplier{kernels: k, tiles: &k.Product, packed: op.packed, m: m, depth: depth, n: n}
	if op.paired {
		p.tiles = &k.Paired.Product
	}
	p.aRow, p.aStep = p.depth, 1
	if op.TransposeA {
		p.aRow, p.aStep = 1, p.m
	}
	p.b = newPanels(k, p.depth, p.n, op.TransposeB)
	p.blockWidth = evenly(p.n, widestBlock, p.b.width)
	if !op.packed && p.m > widestBlock/4 {
		// Each block copies its strips of B afresh, so taller ones copy less.
		p.blockWidth = evenly(p.n, widestBlock/2, p.b.width)
	}
	p.blockRows = evenly(p.m, min(tallestBlock, blockSize/min(p.depth, p.b.blockDepth), 2*blockSize/p.blockWidth), kernels.ProductRows)
	// Rows far apart fall on few cache sets, and evict one another.
	const nearby = 64
	p.copiesA = op.TransposeA && p.m > nearby && p.n > p.b.width
	p.copiesB = !op.packed && (op.TransposeB || p.n%k.Lanes != 0 || p.n > p.b.width && p.m > kernels.ProductRows)
	return p
}

// divide halves the blocks until there are some number of them. It cuts the longer side, so that
// the least of A and B is read twice.
func (p *multiplier) divide(blocks int) {
	const shortest = 4 * kernels.ProductRows
	for ceilDiv(p.m, p.blockRows)*ceilDiv(p.n, p.blockWidth) < blocks {
		switch narrows := p.blockWidth > p.b.width; {
		case narrows && 2*p.blockWidth >= p.blockRows:
			p.blockWidth = roundUp(p.blockWidth/2, p.b.width)
		case p.blockRows >= 2*shortest:
			p.blockRows = roundUp(p.blockRows/2, kernels.ProductRows)
		default:
			return
		}
	}
}

// copyPitch is the distance between the rows of a copy of A: an odd number of cache lines.
func (p *multiplier) copyPitch() int {
	return (ceilDiv(p.blockRows, kernels.Block) | 1) * kernels.Block
}

func (p *multiplier) scratch() int { return p.b.blockDepth * (p.b.width + p.copyPitch()) }

// block computes the block of C that starts at a row and a column.
func (p *multiplier) block(c, a, b, scratch []float32, row, column int, accumulate bool) {
	rows, end := min(p.blockRows, p.m-row), min(column+p.blockWidth, p.n)
	for start := 0; start < p.depth; start += p.b.blockDepth {
		depth := min(p.b.blockDepth, p.depth-start)
		left, aStep := a[row*p.aRow+start*p.aStep:], p.aStep
		if p.copiesA {
			copied := scratch[p.b.blockDepth*p.b.width:]
			p.kernels.CopyRows(&copied[0], &left[0], depth, rows, p.copyPitch(), aStep)
			left, aStep = copied, p.copyPitch()
		}
		for j := column; j < end; j += p.b.width {
			right, bStep, width := scratch, p.b.width, min(p.b.width, end-j)
			switch {
			case p.packed:
				right = b[p.b.offset(start, j):]
			case p.copiesB:
				p.b.pack(scratch, b, start, depth, j)
			default:
				right, bStep = b[start*p.n+j:], p.n
			}
			next := p.lookAhead(rows, start, j+p.b.width)
			if j+width == end {
				next = p.lookAhead(rows, start+depth, column)
			}
			for i := 0; i < rows; {
				height := min(kernels.ProductRows, rows-i)
				tiles, aheadStep := (rows-i)/height, 0
				if next.tiles > 0 && next.offset < len(b) {
					tiles, aheadStep = min(tiles, next.tiles), next.step
				}
				p.tiles[height-1][ceilDiv(width, p.kernels.Lanes)-1](&c[(row+i)*p.n+j], &left[i*p.aRow], &right[0], &b[min(next.offset, len(b)-1)],
					tiles, depth, width, p.n, p.aRow, aStep, bStep, aheadStep, aheadStep > kernels.Block, accumulate || start > 0)
				i, next.tiles, next.offset = i+tiles*height, next.tiles-tiles, next.offset+tiles*(depth/4)*aheadStep
			}
		}
	}
}

// prefetch is where in B the next strip lies, and how some tiles of this one walk over it.
type prefetch struct{ offset, step, tiles int }

// lookAhead plans the prefetching of the strip that starts at a row and a column of B.
func (p *multiplier) lookAhead(rows, row, column int) prefetch {
	// Less than this is probably cached.
	const large = 1 << 17
	tiles := ceilDiv(rows, kernels.ProductRows)
	switch {
	case tiles == 1:
		// The strips are then one stream, which the processor follows best by itself.
		return prefetch{}
	case p.packed:
		return prefetch{p.b.offset(row, column), min(4*kernels.Block, ceilDiv(4*p.b.width, tiles)), tiles}
	case !p.copiesB || p.depth*p.n < large:
		return prefetch{}
	case p.b.transposed:
		return prefetch{column*p.depth + row, p.depth, ceilDiv(4*p.b.width, p.b.blockDepth)}
	}
	return prefetch{row*p.n + column, p.n, 4}
}
