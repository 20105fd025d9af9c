package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/percept-vision/percept/core/graph"
)

// address locates a vector of the part of an array that a sweep has reached.
type address = func(base reg.Register, vector int) Mem

// unroll is the most vectors whose temporaries fit the registers.
func (s isa) unroll(f graph.Func) int {
	if !s.wide() && f >= graph.Exp {
		return 3
	}
	return 4
}

func (s isa) elementwise(f graph.Func) string {
	name := "Map" + strings.ToUpper(f.String()[:1]) + strings.ReplaceAll(f.String()[1:], "-", "")
	return s.function(name, "dst, a, b, c *float32, n int", func() {
		dst, args := loaded("dst"), []reg.Register{loaded("a"), loaded("b"), loaded("c")}
		s.sweep(argument("n"), s.unroll(f), func(at address, vectors int, mask Op) {
			b := bundle{s, vectors}
			arg := func(n int) value { return b.each(func(i int) Op { return s.load(at(args[n], i), mask) }) }
			for i, result := range b.formula(f, arg) {
				s.store(result, at(dst, i), mask)
			}
		})
	})
}

var laneNumbers = func() Mem {
	table := GLOBL("laneNumbers", RODATA|NOPTR)
	for lane := range block {
		DATA(4*lane, U32(lane))
	}
	return table
}()

func (s isa) noise() string {
	return s.function("Noise", "dst *float32, n int, counter, mask uint32", func() {
		dst, next, stream := loaded("dst"), s.vector(), s.vector()
		// VMOVD, unlike a broadcast from memory, tells vet that four bytes are read.
		for name, into := range []reg.VecVirtual{next, stream} {
			scalar := XMM()
			VMOVD(Load(Param([]string{"counter", "mask"}[name]), GP32()), scalar)
			VBROADCASTSS(scalar, into)
		}
		VPADDD(laneNumbers, next, next)
		s.sweep(argument("n"), 4, func(at address, vectors int, mask Op) {
			b := bundle{s, vectors}
			step := b.bits(uint32(s.lanes))
			counters := b.each(func(i int) Op {
				counter := s.vector()
				VMOVAPS(next, counter)
				VPADDD(step[i], next, next)
				return counter
			})
			hashed := b.scramble(b.apply(VXORPS, b.scramble(counters), b.each(func(int) Op { return stream })))
			for i, result := range b.apply(VMULPS, b.apply(VCVTDQ2PS, b.shift(VPSRLD, hashed, 8)), b.number(1.0/(1<<24))) {
				s.store(result, at(dst, i), mask)
			}
		})
	})
}
