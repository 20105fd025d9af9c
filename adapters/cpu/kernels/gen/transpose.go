package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose turns eight rows by four columns at a time. Memory bounds it, so wider vectors gain nothing.
func (s isa) transpose() string {
	return s.function("TransposeEight", "dst, src *float32, quads, dstStride, srcStride int", func() {
		inBytes("dstStride", "srcStride")
		dst, upper, lower := loaded("dst"), loaded("src"), loaded("src")
		advance(lower, argument("srcStride"), 4)
		from, to, step := strided(argument("srcStride"), 4), strided(argument("dstStride"), 4), multiple(argument("dstStride"), 4)
		repeat(argument("quads"), func() {
			var rows [4]reg.VecVirtual
			for i := range rows {
				rows[i] = YMM()
				VBROADCASTF128(from(upper, i), rows[i])
				VINSERTF128(U8(1), from(lower, i), rows[i], rows[i])
			}
			for half, interleave := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
				first, second := YMM(), YMM()
				interleave(rows[1], rows[0], first)
				interleave(rows[3], rows[2], second)
				for i, pairs := range []U8{0x44, 0xEE} {
					column := YMM()
					VSHUFPS(pairs, second, first, column)
					VMOVUPS(column, to(dst, 2*half+i))
				}
			}
			ADDQ(U8(16), upper)
			ADDQ(U8(16), lower)
			ADDQ(step, dst)
		})
	})
}
