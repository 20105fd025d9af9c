package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// byWidth emits a version of the body for each short row of whole blocks, where a loop along the
// row would cost more than the work, and a general one, for which vectors is 0.
func (s isa) byWidth(cols Op, body func(vectors int)) {
	done := label()
	for _, blocks := range []int{1, 2, 4} {
		next := label()
		CMPQ(cols, U32(blocks*block))
		JNE(LabelRef(next))
		body(blocks * block / s.lanes)
		JMP(LabelRef(done))
		Label(next)
	}
	body(0)
	Label(done)
}

// row covers one row for byWidth.
func (s isa) row(cols Op, vectors int, body func(at address, vectors int, mask Op)) {
	if vectors == 0 {
		s.sweep(cols, 4, body)
		return
	}
	body(func(base reg.Register, vector int) Mem { return Mem{Base: base, Disp: vector * s.bytes()} }, vectors, nil)
}

func (s isa) rows(name string, accumulate bool) string {
	return s.function(name+"Rows", "dst, src *float32, rows, cols, dstStride, srcStride int", func() {
		inBytes("dstStride", "srcStride")
		dst, src, cols, dstStride, srcStride := loaded("dst"), loaded("src"), loaded("cols"), loaded("dstStride"), loaded("srcStride")
		s.byWidth(cols, func(vectors int) {
			repeat(argument("rows"), func() {
				s.row(cols, vectors, func(at address, vectors int, mask Op) {
					for i := range vectors {
						s.put(s.load(at(src, i), mask), at(dst, i), mask, accumulate)
					}
				})
				ADDQ(dstStride, dst)
				ADDQ(srcStride, src)
			})
		})
	})
}

func (s isa) spread() string {
	return s.function("Spread", "dst, src *float32, rows, cols int", func() {
		dst, src, cols := loaded("dst"), loaded("src"), loaded("cols")
		s.byWidth(cols, func(vectors int) {
			repeat(argument("rows"), func() {
				v := s.vector()
				VBROADCASTSS(Mem{Base: src}, v)
				// The last store is whole: the next row overwrites the excess.
				s.row(cols, vectors, func(at address, vectors int, _ Op) {
					for i := range vectors {
						s.store(v, at(dst, i), nil)
					}
				})
				LEAQ(Mem{Base: dst, Index: cols, Scale: 4}, dst)
				ADDQ(U8(4), src)
			})
		})
	})
}

type fold string

const (
	foldSum fold = "Sum"
	foldDot fold = "Dot"
	foldMax fold = "Max"
)

// join folds x into total.
func (f fold) join(total, x Op, scratch func() reg.VecVirtual) {
	if f != foldMax {
		VADDPS(x, total, total)
		return
	}
	// Both orders, to keep a NaN.
	other := scratch()
	VMAXPS(total, x, other)
	VMAXPS(x, total, total)
	VORPS(other, total, total)
}

func (s isa) rowFold(f fold) string {
	return s.function("Row"+string(f), "dst, a, b *float32, rows, cols int", func() {
		dst, a, b, cols := loaded("dst"), loaded("a"), loaded("b"), loaded("cols")
		neutral := s.zeros(1)[0]
		if f == foldMax {
			neutral = bundle{s, 1}.number(math.Inf(-1))[0]
		}
		s.byWidth(cols, func(width int) {
			repeat(argument("rows"), func() {
				total := s.vector()
				VMOVAPS(neutral, total)
				s.row(cols, width, func(at address, vectors int, mask Op) {
					terms := bundle{s, vectors}.each(func(i int) Op {
						term := s.load(at(a, i), mask)
						if f == foldDot {
							VMULPS(s.load(at(b, i), mask), term, term)
						}
						return term
					})
					if mask != nil && f == foldMax {
						terms[0] = s.blend(neutral, terms[0], mask)
					}
					for ; len(terms) > 1; terms = append(terms[2:], terms[0]) {
						f.join(terms[0], terms[1], s.vector)
					}
					f.join(total, terms[0], s.vector)
				})
				s.foldLanes(f, total, Mem{Base: dst})
				LEAQ(Mem{Base: a, Index: cols, Scale: 4}, a)
				LEAQ(Mem{Base: b, Index: cols, Scale: 4}, b)
				ADDQ(U8(4), dst)
			})
		})
	})
}

// blend takes the masked lanes from inside and the rest from outside.
func (s isa) blend(outside, inside, mask Op) Op {
	result := s.vector()
	if s.wide() {
		VBLENDMPS(inside, outside, mask, result)
	} else {
		VBLENDVPS(mask, inside, outside, result)
	}
	return result
}

// foldLanes joins all of a vector into one number in memory.
func (s isa) foldLanes(f fold, total reg.VecVirtual, into Mem) {
	if s.wide() {
		upper := YMM()
		VEXTRACTF32X8(U8(1), total, upper)
		f.join(total.AsY(), upper, YMM)
	}
	other := XMM()
	for _, fetch := range []func(){
		func() { VEXTRACTF128(U8(1), total.AsY(), other) },
		func() { VMOVHLPS(total.AsX(), total.AsX(), other) },
		func() { VMOVSHDUP(total.AsX(), other) },
		func() { VMOVSS(into, other) },
	} {
		fetch()
		f.join(total.AsX(), other, XMM)
	}
	VMOVSS(total.AsX(), into)
}
