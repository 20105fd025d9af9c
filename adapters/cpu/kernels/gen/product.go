package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// products generates a kernel for each size of tile, around an instruction that multiplies and adds.
func (s isa) products(name string, multiplyAdd func(...Op)) string {
	return "[...][]Product" + list(productRows, func(rows int) string {
		return list(s.panel, func(vectors int) string { return s.product(name, multiplyAdd, rows, vectors) })
	})
}

func (s isa) product(name string, multiplyAdd func(...Op), rows, vectors int) string {
	const parameters = "c, a, b, ahead *float32, tiles, depth, width, cRow, aRow, aStep, bStep, aheadStep int, eager, accumulate bool"
	const unroll = 4
	return s.function(fmt.Sprintf("%s%dx%d", name, rows, vectors), parameters, func() {
		inBytes("cRow", "aRow", "aStep", "bStep", "aheadStep")
		aStep, bStep, ahead, c := loaded("aStep"), loaded("bStep"), loaded("ahead"), loaded("c")
		rowOf := strided(argument("aRow"), rows)
		repeat(argument("tiles"), func() {
			coming := copyOf(c)
			for range rows {
				for offset := 0; offset < vectors*s.lanes; offset += block {
					PREFETCHT0(Mem{Base: coming, Disp: 4 * offset})
				}
				ADDQ(argument("cRow"), coming)
			}
			sums, a, b, left := s.zeros(rows*vectors), loaded("a"), loaded("b"), loaded("depth")
			step := func() {
				across := bundle{s, vectors}.each(func(j int) Op { return s.load(Mem{Base: b, Disp: j * s.bytes()}, nil) })
				for i := range rows {
					down := s.vector()
					VBROADCASTSS(rowOf(a, i), down)
					for j := range vectors {
						multiplyAdd(across[j], down, sums[i*vectors+j])
					}
				}
				ADDQ(aStep, a)
				ADDQ(bStep, b)
			}
			onFlag("eager", func(eager bool) {
				whileAtLeast(left, unroll, func() {
					for line := range unroll {
						if eager || line == 0 {
							PREFETCHT1(Mem{Base: ahead, Disp: 4 * block * line})
						}
						step()
					}
					ADDQ(argument("aheadStep"), ahead)
				})
			})
			whileAtLeast(left, 1, step)
			lastLanes := loaded("width")
			SUBQ(U32((vectors-1)*s.lanes), lastLanes)
			onFlag("accumulate", func(accumulate bool) {
				CMPQ(lastLanes, U32(s.lanes))
				either(func(partial bool) {
					masks := make([]Op, vectors)
					if partial {
						masks[vectors-1] = s.firstLanes(lastLanes)
					}
					for i := range rows {
						for j, mask := range masks {
							s.put(sums[i*vectors+j], Mem{Base: c, Disp: j * s.bytes()}, mask, accumulate)
						}
						ADDQ(argument("cRow"), c)
					}
				})
			})
			advance(argument("a"), argument("aRow"), rows)
		})
	})
}
