package cpu

import (
	"slices"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

// The tensors of a strided copy.
const (
	to = iota
	from
)

// mover copies between two strided views, in parts.
type mover interface {
	parts() int
	move(dst, src *float32, part int)
}

func newMover(k *kernels.Set, shape graph.Shape, toStrides, fromStrides []int) mover {
	axes := compile.CopyNest(shape, toStrides, fromStrides)
	if t := newTransposer(k, axes); t != nil {
		return t
	}
	return newRowMover(k, axes)
}

// rowMover copies a row at a time. A row is contiguous where it is written.
type rowMover struct {
	kernels *kernels.Set
	outer   compile.Nest
	rows    compile.Axis
	width   int
	// sources holds where each element of a row comes from. It is nil if they are contiguous.
	sources []int
}

func newRowMover(k *kernels.Set, axes compile.Nest) *rowMover {
	const shortRow, longestTable = 16, 1024
	magnitude := func(x int) int { return max(x, -x) }
	m := &rowMover{kernels: k, width: 1, sources: []int{0}}
	if outer, last := axes.SplitLast(2); last.Strides[to] == 1 && last.Strides[from] == 1 && last.Length >= k.Lanes {
		axes, m.width, m.sources = outer, last.Length, nil
	}
	for m.sources != nil && len(axes) > 0 {
		outer, last := axes.SplitLast(2)
		if last.Strides[to] != m.width || m.width >= shortRow {
			break
		}
		// A long axis is cut, so that the lines which a row reads are still cached for the next.
		length := last.Length
		for length*m.width > longestTable && length%2 == 0 {
			length /= 2
		}
		if length*m.width > longestTable {
			break
		}
		for i := m.width; i < m.width*length; i++ {
			m.sources = append(m.sources, m.sources[i-m.width]+last.Strides[from])
		}
		axes, m.width = outer, m.width*length
		if length < last.Length {
			axes = append(axes, compile.Axis{Length: last.Length / length, Strides: []int{m.width, length * last.Strides[from]}})
		}
	}
	nearest := func(a compile.Axis) int { return min(magnitude(a.Strides[to]), magnitude(a.Strides[from])) }
	slices.SortStableFunc(axes, func(a, b compile.Axis) int { return nearest(b) - nearest(a) })
	m.outer, m.rows = axes.SplitLast(2)
	return m
}

func (m *rowMover) rowsPerPart() int { return max(1, partSize/m.width) }

func (m *rowMover) parts() int { return ceilDiv(m.outer.Count()*m.rows.Length, m.rowsPerPart()) }

func (m *rowMover) move(dst, src *float32, part int) {
	row := part * m.rowsPerPart()
	end := min(row+m.rowsPerPart(), m.outer.Count()*m.rows.Length)
	toStep, fromStep := m.rows.Strides[to], m.rows.Strides[from]
	for row < end {
		outer, first := row/m.rows.Length, row%m.rows.Length
		count := min(end-row, m.rows.Length-first)
		d := kernels.At(dst, m.outer.Offset(outer, to)+first*toStep)
		s := kernels.At(src, m.outer.Offset(outer, from)+first*fromStep)
		if m.sources == nil {
			m.kernels.CopyRows(d, s, count, m.width, toStep, fromStep)
		} else {
			kernels.Pick(d, s, m.sources, count, toStep, fromStep)
		}
		row += count
	}
}

func gatherTask(k *kernels.Set, op graph.Gather, in, out compile.Operand) task {
	m := newMover(k, out.Shape, out.Shape.Strides(), op.Strides)
	return task{parts: m.parts(), run: func(w *worker, part int) {
		m.move(&w.data(out.Place)[0], &w.data(in.Place)[op.Offset], part)
	}}
}

// scatterTask writes each input to its place in the output, and zeros to whatever is left.
func scatterTask(k *kernels.Set, places []graph.Scatter, in []compile.Operand, out compile.Operand, cores int) task {
	type piece struct{ input, part int }
	var pieces []piece
	movers, gaps := make([]mover, len(in)), out.Shape.Size()
	for i, input := range in {
		movers[i] = newMover(k, input.Shape, places[i].Strides, input.Shape.Strides())
		gaps -= input.Shape.Size()
		for part := range movers[i].parts() {
			pieces = append(pieces, piece{i, part})
		}
	}
	move := func(w *worker, index int) {
		i := pieces[index].input
		movers[i].move(&w.data(out.Place)[places[i].Offset], &w.data(in[i].Place)[0], pieces[index].part)
	}
	moves, size := task{parts: len(pieces), run: move}, out.Shape.Size()
	if gaps == 0 {
		return moves
	}
	if cores > 1 && size > partSize {
		return task{parts: ceilDiv(size, partSize), then: &moves, run: func(w *worker, part int) {
			clear(w.data(out.Place)[part*partSize : min((part+1)*partSize, size)])
		}}
	}
	return task{parts: 1, run: func(w *worker, _ int) {
		clear(w.data(out.Place)[:size])
		for index := range pieces {
			move(w, index)
		}
	}}
}
