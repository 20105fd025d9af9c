package kernels

import (
	"unsafe"

	"github.com/percept-vision/percept/core/graph"
)

const portableLanes = 4

// portable is the set for processors without assembly.
func portable() *Set {
	set := &Set{
		Name: "portable", Lanes: portableLanes, Map: portableMaps(), Spread: spread,
		RowSum: rowSum, RowDot: rowDot, RowMax: rowMax, CopyRows: copyRows, AddRows: addRows, Noise: noise,
	}
	for i := range set.Product {
		set.Product[i] = []Product{product(i + 1)}
	}
	for i := range set.Stencil {
		set.Stencil[i] = stencil(i + 1)
	}
	for i := range set.Mix {
		set.Mix[i] = mix(i + 1)
	}
	return set
}

func run(p *float32, offset, n int) []float32 { return unsafe.Slice(At(p, offset), n) }

func portableMaps() (maps [graph.FuncCount]Map) {
	for f := range graph.FuncCount {
		maps[f] = func(dst, a, b, c *float32, n int) {
			as, bs, cs := run(a, 0, n), run(b, 0, n), run(c, 0, n)
			for i, out := 0, run(dst, 0, n); i < n; i++ {
				out[i] = float32(f.Eval(float64(as[i]), float64(bs[i]), float64(cs[i])))
			}
		}
	}
	maps[graph.Add] = func(dst, a, b, _ *float32, n int) {
		for i := range n {
			*At(dst, i) = *At(a, i) + *At(b, i)
		}
	}
	maps[graph.Sub] = func(dst, a, b, _ *float32, n int) {
		for i := range n {
			*At(dst, i) = *At(a, i) - *At(b, i)
		}
	}
	maps[graph.Mul] = func(dst, a, b, _ *float32, n int) {
		for i := range n {
			*At(dst, i) = *At(a, i) * *At(b, i)
		}
	}
	maps[graph.MulAdd] = func(dst, a, b, c *float32, n int) {
		for i := range n {
			*At(dst, i) = *At(a, i)**At(b, i) + *At(c, i)
		}
	}
	return maps
}

func spread(dst, src *float32, rows, cols int) {
	for r, value := range run(src, 0, rows) {
		row := run(dst, r*cols, cols)
		for c := range row {
			row[c] = value
		}
	}
}

func rowSum(dst, a, _ *float32, rows, cols int) {
	for r := range rows {
		var sum float32
		for _, value := range run(a, r*cols, cols) {
			sum += value
		}
		*At(dst, r) += sum
	}
}

func rowDot(dst, a, b *float32, rows, cols int) {
	for r := range rows {
		var sum float32
		for c, value := range run(a, r*cols, cols) {
			sum += value * *At(b, r*cols+c)
		}
		*At(dst, r) += sum
	}
}

func rowMax(dst, a, _ *float32, rows, cols int) {
	for r := range rows {
		for _, value := range run(a, r*cols, cols) {
			*At(dst, r) = max(*At(dst, r), value)
		}
	}
}

func copyRows(dst, src *float32, rows, cols, dstStride, srcStride int) {
	for r := range rows {
		copy(run(dst, r*dstStride, cols), run(src, r*srcStride, cols))
	}
}

func addRows(dst, src *float32, rows, cols, dstStride, srcStride int) {
	for r := range rows {
		row := run(dst, r*dstStride, cols)
		for c, value := range run(src, r*srcStride, cols) {
			row[c] += value
		}
	}
}

func put(dst, sums []float32, accumulate bool) {
	for i := range dst {
		if accumulate {
			dst[i] += sums[i]
		} else {
			dst[i] = sums[i]
		}
	}
}

// product takes two rows at a time, in eight sums that stay in registers.
func product(rows int) Product {
	return func(c, a, b, _ *float32, tiles, depth, width, cRow, aRow, aStep, bStep, _ int, _, accumulate bool) {
		for i := 0; i < tiles*rows; i += 2 {
			below := min(i+1, tiles*rows-1)
			var s0, s1, s2, s3, t0, t1, t2, t3 float32
			for k := range depth {
				x, y := *At(a, i*aRow+k*aStep), *At(a, below*aRow+k*aStep)
				v := (*[portableLanes]float32)(unsafe.Pointer(At(b, k*bStep)))
				s0, t0 = s0+x*v[0], t0+y*v[0]
				s1, t1 = s1+x*v[1], t1+y*v[1]
				s2, t2 = s2+x*v[2], t2+y*v[2]
				s3, t3 = s3+x*v[3], t3+y*v[3]
			}
			put(run(c, i*cRow, width), []float32{s0, s1, s2, s3}, accumulate)
			if below > i {
				put(run(c, below*cRow, width), []float32{t0, t1, t2, t3}, accumulate)
			}
		}
	}
}

func stencil(count int) Stencil {
	return func(dst, u, x *float32, tiles, outer, inner, dstStride, xStride, uOuter, uInner, xOuter, xInner int, accumulate bool) {
		for i := range tiles * count {
			var sums [Block]float32
			for p := range outer {
				for q := range inner {
					us, xs := run(u, p*uOuter+q*uInner, Block), run(x, i*xStride+p*xOuter+q*xInner, Block)
					for lane := range sums {
						sums[lane] += us[lane] * xs[lane]
					}
				}
			}
			put(run(dst, i*dstStride, Block), sums[:], accumulate)
		}
	}
}

func mix(inputs int) Mix {
	return func(dst, src, weights *float32, outputs, n, repeats, dstStride, srcStride, dstStep, srcStep int, accumulate bool) {
		for r := range repeats {
			for o := range outputs {
				out := run(dst, r*dstStep+o*dstStride, n)
				if !accumulate {
					clear(out)
				}
				for i := range inputs {
					weight := *At(weights, (o*MixInputs+i)*Block)
					for j, value := range run(src, r*srcStep+i*srcStride, n) {
						out[j] += weight * value
					}
				}
			}
		}
	}
}

func noise(dst *float32, n int, counter, mask uint32) {
	for i := range n {
		*At(dst, i) = graph.Noise(counter+uint32(i), mask)
	}
}
