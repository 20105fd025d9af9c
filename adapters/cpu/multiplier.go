package cpu

import (
	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
)

// Blocks of a matrix product, in elements. A panel of B stays in the first cache while a block of
// A streams past it from the second.
const (
	panelSize    = 6144
	blockSize    = 32 << 10
	widestBlock  = 512
	tallestBlock = 768
)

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
	// A block is taken for a team of matrices at once, which share B and lie so far apart in A and in C.
	team, aApart, cApart int
}

func newMultiplier(k *kernels.Set, op product, m, depth, n int) *multiplier {
	p := &multiplier{kernels: k, tiles: &k.Product, packed: op.packed, m: m, depth: depth, n: n, team: 1}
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

// formTeams takes short matrices several at a time, along an axis on which they share B, and shortens
// that axis. One after another, the first would wait for all of B, and the others would fetch nothing.
func (p *multiplier) formTeams(axis *compile.Axis) {
	const mostRows = 128
	for p.team = max(1, mostRows/p.m); axis.Length%p.team != 0; {
		p.team--
	}
	p.aApart, p.cApart = axis.Strides[0], axis.Strides[2]
	*axis = compile.Axis{Length: axis.Length / p.team, Strides: []int{p.team * p.aApart, 0, p.team * p.cApart}}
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

// corner is where a block of C starts, and the two matrices that it is made from.
type corner struct {
	a, b        []float32
	row, column int
}

func (p *multiplier) extent(at corner) (rows, width int) {
	return min(p.blockRows, p.m-at.row), min(p.blockWidth, p.n-at.column)
}

// block computes one block of C into c. As it ends, it prefetches for the next block.
func (p *multiplier) block(c []float32, pitch int, at, next corner, scratch []float32, accumulate bool) {
	rows, columns := p.extent(at)
	for start := 0; start < p.depth; start += p.b.blockDepth {
		depth := min(p.b.blockDepth, p.depth-start)
		left, aStep := at.a[at.row*p.aRow+start*p.aStep:], p.aStep
		if p.copiesA {
			copied := scratch[p.b.blockDepth*p.b.width:]
			p.kernels.CopyRows(&copied[0], &left[0], depth, rows, p.copyPitch(), aStep)
			left, aStep = copied, p.copyPitch()
		}
		coming, comingStart := at, start+depth
		if comingStart == p.depth {
			coming, comingStart = next, 0
		}
		slab, slabsLeft := p.slabOfA(coming, comingStart), p.team-1
		for j := 0; j < columns; j += p.b.width {
			column, width := at.column+j, min(p.b.width, columns-j)
			right, bStep := scratch, p.b.width
			switch {
			case p.packed:
				right = at.b[p.b.offset(start, column):]
			case p.copiesB:
				p.b.pack(scratch, at.b, start, depth, column)
			default:
				right, bStep = at.b[start*p.n+column:], p.n
			}
			var strip region
			if j+width < columns {
				strip = p.stripOfB(at.b, start, column+width)
			} else {
				strip = p.stripOfB(coming.b, comingStart, coming.column)
			}
			for member := range p.team {
				for i := 0; i < rows; {
					if slab.done() && slabsLeft > 0 {
						coming.a = coming.a[p.aApart:]
						slab, slabsLeft = p.slabOfA(coming, comingStart), slabsLeft-1
					}
					height, wanted := min(kernels.ProductRows, rows-i), &strip
					if strip.done() {
						wanted = &slab
					}
					ahead, tiles, aheadStep := wanted.take((rows-i)/height, depth)
					p.tiles[height-1][ceilDiv(width, p.kernels.Lanes)-1](&c[member*p.cApart+i*pitch+j], &left[member*p.aApart+i*p.aRow], &right[0], ahead,
						tiles, depth, width, pitch, p.aRow, aStep, bStep, aheadStep, aheadStep > 0, accumulate || start > 0)
					i += tiles * height
				}
			}
		}
	}
}
