package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (s isa) stencil(count int) string {
	const parameters = "dst, u, x *float32, tiles, outer, inner, dstStride, xStride, uOuter, uInner, xOuter, xInner int, accumulate bool"
	vectors := block / s.lanes
	return s.function(fmt.Sprintf("Stencil%d", count), parameters, func() {
		inBytes("dstStride", "xStride", "uOuter", "uInner", "xOuter", "xInner")
		uInner, xInner, dst := loaded("uInner"), loaded("xInner"), loaded("dst")
		placeOf := strided(argument("xStride"), count)
		repeat(argument("tiles"), func() {
			sums, uRow, xRow := s.zeros(count*vectors), loaded("u"), loaded("x")
			whileAtLeast(loaded("outer"), 1, func() {
				u, x := copyOf(uRow), copyOf(xRow)
				repeat(argument("inner"), func() {
					for j := range vectors {
						factor := s.load(Mem{Base: u, Disp: j * s.bytes()}, nil)
						for i := range count {
							VFMADD231PS(placeOf(x, i).Offset(j*s.bytes()), factor, sums[i*vectors+j])
						}
					}
					ADDQ(uInner, u)
					ADDQ(xInner, x)
				})
				ADDQ(argument("uOuter"), uRow)
				ADDQ(argument("xOuter"), xRow)
			})
			onFlag("accumulate", func(accumulate bool) {
				for i := range count {
					for j := range vectors {
						s.put(sums[i*vectors+j], Mem{Base: dst, Disp: j * s.bytes()}, nil, accumulate)
					}
					ADDQ(argument("dstStride"), dst)
				}
			})
			advance(argument("x"), argument("xStride"), count)
		})
	})
}
