package cpu

import (
	"math"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
)

const (
	// A band of rows is brought up to date at once. It is whole tiles tall, and starts on a cache line.
	solveBand = 48
	tileRows  = kernels.ProductRows
)

// solver factors A = UᵀU from the top down, on the matrix product's kernels. The right-hand sides are
// further columns of A, so the same steps do the forward solve. The kernels only add, so what is not
// yet solved is held negated.
type solver struct {
	kernels *kernels.Set
	// The system is k rows of width elements, a pitch apart, and then a tile of spare rows.
	k, width, pitch int
	system          []float32
	// inverse is the negated inverse of the transpose of one tile on U's diagonal. That tile keeps a copy.
	inverse []float32
}

func solveTask(k *kernels.Set, op graph.Solve, in []compile.Operand, out compile.Operand) task {
	side, rights, size := in[0].Shape[1], out.Shape[1], out.Shape[2]
	pitch := (ceilDiv(size+rights, kernels.Block) | 1) * kernels.Block
	return task{parts: out.Shape[0], scratch: (size+tileRows)*pitch + tileRows*tileRows, run: func(w *worker, problem int) {
		s := solver{kernels: k, k: size, width: size + rights, pitch: pitch, system: w.scratch.values, inverse: w.scratch.values[(size+tileRows)*pitch:]}
		matrix := w.data(in[0].Place)[problem%in[0].Shape[0]*side*side:]
		diagonal, right := w.data(in[2].Place)[problem*size:], w.data(in[3].Place)[problem*rights*size:]
		var few [1024]int
		picks := few[:0]
		for _, pick := range w.data(in[1].Place)[problem*size:][:size] {
			picks = append(picks, op.Pick(float64(pick), side))
		}
		for top := 0; top < size; top += solveBand {
			end := min(top+solveBand, size)
			s.gather(matrix, side, picks, top, end)
			for i := top; i < end; i++ {
				row := s.system[i*pitch:][:pitch]
				row[i] -= diagonal[i]
				for r := range rights {
					row[size+r] = -right[r*size+i]
				}
				clear(row[s.width:])
			}
			s.factor(top, end)
		}
		s.substitute()
		solutions := w.data(out.Place)[problem*rights*size:]
		for i := range size {
			for r, value := range s.system[i*pitch+size:][:rights] {
				solutions[r*size+i] = -value
			}
		}
	}}
}

// gather waits on main memory, so it reads four rows at once.
func (s *solver) gather(matrix []float32, side int, picks []int, top, end int) {
	for i := top; i < end; i += 4 {
		first := i / kernels.Block * kernels.Block
		var from, to [4]*float32
		for r := range from {
			row := min(i+r, end-1)
			from[r], to[r] = &matrix[picks[row]*side], &s.system[row*s.pitch+first]
			clear(s.system[row*s.pitch+top : row*s.pitch+first])
		}
		gatherNegated(to[0], to[1], to[2], to[3], from[0], from[1], from[2], from[3], picks[first:])
	}
}

//go:noinline
func gatherNegated(a, b, c, d, p, q, r, s *float32, picks []int) {
	at := kernels.At
	for j, pick := range picks {
		*at(a, j), *at(b, j), *at(c, j), *at(d, j) = -*at(p, pick), -*at(q, pick), -*at(r, pick), -*at(s, pick)
	}
}

// factor turns a band of rows into those of U. What lies left of the diagonal is never read.
func (s *solver) factor(top, end int) {
	for start := 0; start < top; start += 2 * solveBand {
		s.multiply(top, end, top, s.system[start*s.pitch+top:], 1, s.pitch, start, min(start+2*solveBand, top), true)
	}
	for i := top; i < end; i += tileRows {
		last, column := min(i+tileRows, end), i/kernels.Block*kernels.Block
		if i > top {
			s.multiply(i, last, column, s.system[top*s.pitch+i:], 1, s.pitch, top, i, true)
		}
		s.invertTile(i, last-i)
		s.transform(i, last, column, s.inverse, tileRows, 1)
		for r := range last - i {
			copy(s.system[(i+r)*s.pitch+i:][:last-i], s.inverse[r*tileRows:])
		}
	}
}

// substitute solves from the bottom up, and leaves the negated solutions in the last columns.
func (s *solver) substitute() {
	for i := (s.k - 1) / tileRows * tileRows; i >= 0; i -= tileRows {
		last := min(i+tileRows, s.k)
		if last < s.k {
			s.multiply(i, last, s.k, s.system[i*s.pitch+last:], s.pitch, 1, last, s.k, true)
		}
		s.transform(i, last, s.k, s.system[i*s.pitch+i:], 1, s.pitch)
	}
}

// transform multiplies a tile of rows, from a column on, by the square matrix a.
func (s *solver) transform(top, end, column int, a []float32, aRow, aStep int) {
	s.kernels.CopyRows(&s.system[s.k*s.pitch+column], &s.system[top*s.pitch+column], end-top, s.pitch-column, s.pitch, s.pitch)
	s.multiply(top, end, column, a, aRow, aStep, s.k, s.k+end-top, false)
}

// multiply sets or adds to the rows from top to end, from a column on, the product of a with the rows
// from start to stop.
func (s *solver) multiply(top, end, column int, a []float32, aRow, aStep, start, stop int, adds bool) {
	for j := column; j < s.width; j += s.kernels.Panel() {
		width, b := min(s.kernels.Panel(), s.width-j), &s.system[start*s.pitch+j]
		for i := top; i < end; {
			rows := min(tileRows, end-i)
			tiles := (end - i) / rows
			s.kernels.Product[rows-1][ceilDiv(width, s.kernels.Lanes)-1](&s.system[i*s.pitch+j], &a[(i-top)*aRow], b, b,
				tiles, stop-start, width, s.pitch, aRow, aStep, s.pitch, 0, false, adds)
			i += tiles * rows
		}
	}
}

// invertTile eliminates on the tile at row i, and does the same to the negated identity.
func (s *solver) invertTile(i, n int) {
	var tile, inverse [tileRows][tileRows]float64
	for r := range n {
		for c := r; c < n; c++ {
			tile[r][c] = -float64(s.system[(i+r)*s.pitch+i+c])
		}
		inverse[r][r] = -1
	}
	for r := range n {
		reciprocal := 1 / tile[r][r]
		for below := r + 1; below < n; below++ {
			factor := tile[r][below] * reciprocal
			for c := below; c < n; c++ {
				tile[below][c] -= factor * tile[r][c]
			}
			for c := range r + 1 {
				inverse[below][c] -= factor * inverse[r][c]
			}
		}
		scale := math.Sqrt(reciprocal)
		for c, value := range &inverse[r] {
			s.inverse[r*tileRows+c] = float32(value * scale)
		}
	}
}
