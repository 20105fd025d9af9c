package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa hides what differs between AVX2 and AVX-512: the vector's width, and masks.
type isa struct {
	name  string
	lanes int
	// panel is the most vectors across a tile of a matrix product.
	panel int
}

func (s isa) wide() bool { return s.lanes == 16 }
func (s isa) bytes() int { return 4 * s.lanes }

func (s isa) vector() reg.VecVirtual {
	if s.wide() {
		return ZMM()
	}
	return YMM()
}

func (s isa) zeros(count int) []Op {
	vectors := make([]Op, count)
	for i := range vectors {
		v := s.vector()
		VXORPS(v, v, v)
		vectors[i] = v
	}
	return vectors
}

// function emits one kernel and returns its name.
func (s isa) function(name, parameters string, body func()) string {
	name = s.name + name
	TEXT(name, NOSPLIT, "func("+parameters+")")
	Pragma("noescape")
	body()
	VZEROUPPER()
	RET()
	return name
}

var maskTable = func() Mem {
	table := GLOBL("firstLanes", RODATA|NOPTR)
	for i := range 16 {
		DATA(4*i, I32(int32(i/8-1)))
	}
	return table
}()

// firstLanes returns a mask of the first count lanes.
func (s isa) firstLanes(count reg.GPVirtual) Op {
	scratch := GP64()
	if s.wide() {
		mask := K()
		MOVQ(I32(-1), scratch)
		BZHIQ(count, scratch, scratch)
		KMOVW(scratch.As32(), mask)
		return mask
	}
	mask, back := YMM(), GP64()
	LEAQ(maskTable, scratch)
	MOVQ(count, back)
	NEGQ(back)
	VMOVUPS(Mem{Base: scratch, Index: back, Scale: 4, Disp: 32}, mask)
	return mask
}

// load reads a vector. With a mask, the other lanes are zero and their memory is not touched.
func (s isa) load(from Mem, mask Op) Op {
	v := s.vector()
	switch {
	case mask == nil:
		VMOVUPS(from, v)
	case s.wide():
		VMOVUPS_Z(from, mask, v)
	default:
		VMASKMOVPS(from, mask, v)
	}
	return v
}

func (s isa) store(v Op, to Mem, mask Op) {
	switch {
	case mask == nil:
		VMOVUPS(v, to)
	case s.wide():
		VMOVUPS(v, mask, to)
	default:
		VMASKMOVPS(v, mask, to)
	}
}

// put stores v, first adding what is there if asked.
func (s isa) put(v Op, to Mem, mask Op, accumulate bool) {
	if accumulate {
		VADDPS(s.load(to, mask), v, v)
	}
	s.store(v, to, mask)
}

// sweep covers n elements: unroll vectors at a time, then one, then the masked rest.
// The body addresses memory through at.
func (s isa) sweep(n Op, unroll int, body func(at func(base reg.Register, vector int) Mem, vectors int, mask Op)) {
	left, offset, done := copyOf(n), GP64(), label()
	XORQ(offset, offset)
	at := func(base reg.Register, vector int) Mem {
		return Mem{Base: base, Index: offset, Scale: 1, Disp: vector * s.bytes()}
	}
	for _, vectors := range []int{unroll, 1}[:min(unroll, 2)] {
		whileAtLeast(left, vectors*s.lanes, func() {
			body(at, vectors, nil)
			ADDQ(U32(vectors*s.bytes()), offset)
		})
		TESTQ(left, left)
		JZ(LabelRef(done))
	}
	body(at, 1, s.firstLanes(left))
	Label(done)
}

var labels int

func label() string {
	labels++
	return fmt.Sprintf("l%d", labels)
}

// repeat runs the body count times, and at least once.
func repeat(count Op, body func()) {
	left, top := copyOf(count), label()
	Label(top)
	body()
	DECQ(left)
	JG(LabelRef(top))
}

// whileAtLeast runs the body and takes step from left, for as long as it can.
func whileAtLeast(left reg.GPVirtual, step int, body func()) {
	top, done := label(), label()
	CMPQ(left, U32(step))
	JL(LabelRef(done))
	Label(top)
	body()
	SUBQ(U32(step), left)
	CMPQ(left, U32(step))
	JGE(LabelRef(top))
	Label(done)
}

// either emits the body twice, and takes the first version if the last comparison was equal.
func either(body func(unequal bool)) {
	other, done := label(), label()
	JNE(LabelRef(other))
	body(false)
	JMP(LabelRef(done))
	Label(other)
	body(true)
	Label(done)
}

func onFlag(name string, body func(set bool)) {
	CMPB(argument(name), U8(0))
	either(body)
}

func argument(name string) Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func loaded(name string) reg.GPVirtual { return copyOf(argument(name)) }

func copyOf(value Op) reg.GPVirtual {
	r := GP64()
	MOVQ(value, r)
	return r
}

// inBytes rescales strides where they lie, so that they need no registers.
func inBytes(names ...string) {
	for _, name := range names {
		SHLQ(U8(2), argument(name))
	}
}

// advance adds a multiple of a stride to a pointer.
func advance(pointer, stride Op, times int) {
	ADDQ(multiple(stride, times), pointer)
}

func multiple(value Op, times int) reg.GPVirtual {
	product := copyOf(value)
	if times > 1 {
		IMUL3Q(U32(times), product, product)
	}
	return product
}

// strided addresses up to seven places a stride apart, from one base.
func strided(stride Op, count int) func(base reg.Register, i int) Mem {
	multiples := map[int]reg.Register{}
	for odd := 1; odd < count; odd += 2 {
		multiples[odd] = multiple(stride, odd)
	}
	return func(base reg.Register, i int) Mem {
		if i == 0 {
			return Mem{Base: base}
		}
		scale := i & -i
		return Mem{Base: base, Index: multiples[i/scale], Scale: uint8(scale)}
	}
}
