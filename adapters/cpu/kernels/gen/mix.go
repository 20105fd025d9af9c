package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (s isa) mix(inputs int) string {
	const parameters = "dst, src, weights *float32, outputs, n, repeats, dstStride, srcStride, dstStep, srcStep int, accumulate bool"
	return s.function(fmt.Sprintf("Mix%d", inputs), parameters, func() {
		inBytes("dstStride", "srcStride", "dstStep", "srcStep")
		dst, src, dstStride, srcStride := loaded("dst"), loaded("src"), loaded("dstStride"), loaded("srcStride")
		onFlag("accumulate", func(accumulate bool) {
			repeat(argument("repeats"), func() {
				s.sweep(argument("n"), 1, func(at address, _ int, mask Op) {
					from, to, weights := GP64(), GP64(), loaded("weights")
					LEAQ(at(src, 0), from)
					LEAQ(at(dst, 0), to)
					runs := bundle{s, inputs}.each(func(int) Op {
						defer ADDQ(srcStride, from)
						return s.load(Mem{Base: from}, mask)
					})
					repeat(argument("outputs"), func() {
						sum := s.vector()
						VMULPS(Mem{Base: weights}, runs[0], sum)
						for i := 1; i < inputs; i++ {
							VFMADD231PS(Mem{Base: weights, Disp: 4 * block * i}, runs[i], sum)
						}
						s.put(sum, Mem{Base: to}, mask, accumulate)
						ADDQ(dstStride, to)
						ADDQ(U32(4*block*mixInputs), weights)
					})
				})
				ADDQ(argument("dstStep"), dst)
				ADDQ(argument("srcStep"), src)
			})
		})
	})
}
