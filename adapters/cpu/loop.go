package cpu

import (
	"slices"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// A loop runs all its instructions on one tile before the next, so its temporaries stay in the
// first cache. A slightly longer row stays whole, since strips of it would be slow to fetch.
// A register holds one tile, with room for Spread to overrun.
const (
	tileSize     = 768
	longestRow   = 1024
	registerSize = longestRow + kernels.Block
)

// reach says along which of a loop's last two axes an operand varies.
type reach int

const (
	perNeither reach = iota
	perColumn
	perRow
	perElement
)

// loop runs fused elementwise work. Its slots are the operands, inputs then outputs, followed by
// the registers.
type loop struct {
	kernels  *kernels.Set
	operands []compile.Operand
	outer    compile.Nest
	rows     compile.Axis
	columns  compile.Axis
	// A tile is whole rows or a piece of one, so it is contiguous in an operand of full size.
	tileRows, tileColumns int
	band, registers       int
	// fixed and repeated fill registers from operands that do not change from tile to tile.
	fixed, repeated []transfer
	steps           []loopStep
	// sums go down the columns, and reductions are all the others.
	sums       []columnFold
	reductions []reduction
}

type transfer struct{ register, operand int }

// columnFold reduces down the columns. A band's tiles are combined in one register, and its rows
// are then folded into another.
type columnFold struct {
	reduction
	combine     kernels.Map
	tile, total int
}

// reduction is an output that starts at a neutral value.
type reduction struct {
	operand int
	neutral *float32
}

// loopStep has one of its three kernels set.
type loopStep struct {
	apply   kernels.Map
	spread  bool
	fold    kernels.RowFold
	to      ref
	a, b, c ref
}

// ref addresses a slot's share of a tile: it moves by stride for each row.
type ref struct{ slot, stride int }

func loopTask(k *kernels.Set, step *compile.Step, cores int) task {
	l := &loop{kernels: k, operands: step.Operands()}
	l.outer, l.rows, l.columns = step.Grid()
	if l.tileColumns = l.columns.Length; l.tileColumns > longestRow {
		l.tileColumns = tileSize
	}
	l.tileRows = min(l.rows.Length, max(1, tileSize/l.tileColumns))
	assemble(l, step)
	l.band = l.bandRows()

	t := task{scratch: l.registers * registerSize, slots: len(l.operands) + l.registers}
	whole := span{{0, l.outer.Count()}, {0, l.rows.Length}, {0, l.columns.Length}}
	along, chunk := l.division(whole, cores)
	t.parts = ceilDiv(whole[along].end, chunk)
	if t.parts == 1 && cores > 1 && l.hasSeparateBands() {
		return l.inBands(t)
	}
	t.run = func(w *worker, part int) {
		share := whole
		share[along] = interval{part * chunk, min((part+1)*chunk, whole[along].end)}
		for _, sum := range l.sums {
			l.reset(w, sum.reduction, share[along], whole[along].end)
		}
		l.start(w, share[along], whole[along].end)
		l.run(w, share, nil)
	}
	return t
}

type interval struct{ start, end int }

// span bounds the outer index, the rows and the columns.
type span [3]interval

// division cuts the outermost level that has several indices, unless the loop reduces along it.
func (l *loop) division(whole span, cores int) (along, chunk int) {
	for along < 2 && whole[along].end == 1 {
		along++
	}
	length, size := whole[along].end, whole[0].end*whole[1].end*whole[2].end
	for _, axis := range [3]compile.Nest{l.outer, {l.rows}, {l.columns}}[along] {
		joins := func(r reduction) bool { return axis.Strides[r.operand] == 0 }
		if slices.ContainsFunc(l.reductions, joins) || slices.ContainsFunc(l.sums, func(s columnFold) bool { return joins(s.reduction) }) {
			return along, length
		}
	}
	parts := wantedParts(cores, size, partSize/4)
	if cores > 1 {
		parts = max(parts, size/(2*partSize))
	}
	return along, roundUp(ceilDiv(length, parts), [3]int{1, l.tileRows, l.tileColumns}[along])
}

// start prepares the reductions, which reach memory from their first tile on.
func (l *loop) start(w *worker, share interval, length int) {
	for _, r := range l.reductions {
		l.reset(w, r, share, length)
		w.awaitTurn()
	}
}

// reset sets a share of a reduction, out of a length, to its neutral value.
func (l *loop) reset(w *worker, r reduction, share interval, length int) {
	if out := l.operands[r.operand]; !w.adds(out) {
		size := out.Shape.Size()
		fill(w.data(out.Place)[size*share.start/length:size*share.end/length], *r.neutral)
	}
}

func (l *loop) reach(operand int) reach {
	// With one row or one column, the operand is as good as full along it.
	across := l.columns.Strides[operand] != 0 || l.columns.Length == 1
	down := l.rows.Strides[operand] != 0
	switch {
	case across && (down || l.rows.Length == 1):
		return perElement
	case across:
		return perColumn
	case down:
		return perRow
	}
	return perNeither
}

// run leaves the sums down the columns side by side in sums or, if that is nil, in their outputs.
func (l *loop) run(w *worker, share span, sums []float32) {
	slots := w.slots
	for r := range l.registers {
		slots[len(l.operands)+r] = &w.scratch.values[r*registerSize]
	}
	for outer := share[0].start; outer < share[0].end; outer++ {
		for column := share[2].start; column < share[2].end; column += l.tileColumns {
			for i := range l.operands {
				slots[i] = &w.data(l.operands[i].Place)[l.outer.Offset(outer, i)+column*l.columns.Strides[i]]
			}
			if column == share[2].start {
				for _, t := range l.fixed {
					l.kernels.Spread(slots[t.register], slots[t.operand], 1, l.tileRows*l.tileColumns)
				}
			}
			width := min(l.tileColumns, share[2].end-column)
			l.runStrip(slots, share[1], width)
			w.awaitTurn()
			for i, sum := range l.sums {
				out := slots[sum.operand]
				if sums != nil {
					out = &sums[i*l.columns.Length+column]
				}
				sum.combine(out, out, slots[sum.total], out, width)
			}
		}
	}
}

// runStrip goes down the rows, over some columns.
func (l *loop) runStrip(slots []*float32, rows interval, width int) {
	for _, t := range l.repeated {
		l.kernels.CopyRows(slots[t.register], slots[t.operand], l.tileRows, width, width, 0)
	}
	for _, sum := range l.sums {
		l.kernels.Spread(slots[sum.total], sum.neutral, 1, width)
	}
	for row := rows.start; row < rows.end; row += l.band {
		for _, sum := range l.sums {
			l.kernels.Spread(slots[sum.tile], sum.neutral, 1, l.tileRows*width)
		}
		l.runTiles(slots, interval{row, min(row+l.band, rows.end)}, width)
		l.foldColumns(slots, width)
	}
}

func (l *loop) runTiles(slots []*float32, rows interval, width int) {
	for row := rows.start; row < rows.end; row += l.tileRows {
		height := min(l.tileRows, rows.end-row)
		at := func(r ref) *float32 { return kernels.At(slots[r.slot], row*r.stride) }
		for i := range l.steps {
			switch s := &l.steps[i]; {
			case s.apply != nil:
				s.apply(at(s.to), at(s.a), at(s.b), at(s.c), height*width)
			case s.spread:
				l.kernels.Spread(at(s.to), at(s.a), height, width)
			case s.to.stride == 0:
				s.fold(at(s.to), at(s.a), at(s.b), 1, height*width)
			default:
				s.fold(at(s.to), at(s.a), at(s.b), height, width)
			}
		}
	}
}

func (l *loop) foldColumns(slots []*float32, width int) {
	for _, sum := range l.sums {
		tile, total := slots[sum.tile], slots[sum.total]
		for height := l.tileRows; height > 1; height -= height / 2 {
			sum.combine(tile, tile, kernels.At(tile, (height-height/2)*width), tile, height/2*width)
		}
		sum.combine(total, total, tile, total, width)
	}
}

func fill(values []float32, value float32) {
	values[0] = value
	for done := 1; done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}

func neutralOf(op graph.Reduce) *float32 {
	_, neutral := op.Combiner()
	return new(float32(neutral))
}
