package cpu

import "slices"

// bandRows is the height of the bands over which sums down the columns are taken, to be added in
// order afterwards. It depends on the shape alone, so any number of cores can share the bands.
func (l *loop) bandRows() int {
	const mostBands, fewestRows, fewestElements = 16, 32, partSize / 2
	rows, bands := l.rows.Length, 1
	for len(l.sums) > 0 && bands < mostBands && rows/(2*bands) >= max(fewestRows, fewestElements/l.columns.Length) {
		bands *= 2
	}
	return roundUp(ceilDiv(rows, bands), l.tileRows)
}

// hasSeparateBands reports whether nothing but the sums down the columns joins one band to another.
func (l *loop) hasSeparateBands() bool {
	joins := func(r reduction) bool { return l.rows.Strides[r.operand] == 0 }
	return l.band < l.rows.Length && l.outer.Count() == 1 && !slices.ContainsFunc(l.reductions, joins)
}

// inBands makes a task take each band as a part, and add up their sums when all are done.
func (l *loop) inBands(t task) task {
	rows, width := l.rows.Length, l.columns.Length
	bands, pitch := ceilDiv(rows, l.band), len(l.sums)*width
	sums := make([]float32, bands*pitch)
	t.parts, t.run = bands, func(w *worker, band int) {
		share := span{{0, 1}, {band * l.band, min((band+1)*l.band, rows)}, {0, width}}
		l.start(w, share[1], rows)
		for i, sum := range l.sums {
			fill(sums[band*pitch+i*width:][:width], *sum.neutral)
		}
		l.run(w, share, sums[band*pitch:])
	}
	t.then = &task{parts: len(l.sums), run: func(w *worker, i int) {
		out := w.data(l.operands[l.sums[i].operand].Place)
		copy(out[:width], sums[i*width:])
		for band := 1; band < bands; band++ {
			l.sums[i].combine(&out[0], &out[0], &sums[band*pitch+i*width], &out[0], width)
		}
	}}
	return t
}
