package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// value is one register for each vector of a bundle.
type value []Op

// bundle emits each instruction for several vectors in turn, which hides their latency.
type bundle struct {
	isa
	size int
}

var constants = map[uint32]Mem{}

// bits returns a constant, in one register that the whole bundle shares.
func (b bundle) bits(pattern uint32) value {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = ConstData(fmt.Sprintf("bits%08x", pattern), U32(pattern))
	}
	shared := b.vector()
	VBROADCASTSS(constants[pattern], shared)
	return b.each(func(int) Op { return shared })
}

func (b bundle) number(x float64) value { return b.bits(math.Float32bits(float32(x))) }

func (b bundle) each(emit func(i int) Op) value {
	result := make(value, b.size)
	for i := range result {
		result[i] = emit(i)
	}
	return result
}

// apply emits an instruction with operands in their natural order: apply(VSUBPS, x, y) is x - y.
func (b bundle) apply(instruction func(...Op), operands ...value) value {
	return b.each(func(i int) Op {
		result := b.vector()
		ops := []Op{result}
		for _, operand := range operands {
			ops = append([]Op{operand[i]}, ops...)
		}
		instruction(ops...)
		return result
	})
}

func (b bundle) shift(instruction func(...Op), x value, count uint8) value {
	return b.apply(instruction, x, b.each(func(int) Op { return U8(count) }))
}

// mulAdd returns x×y + z in x's registers.
func (b bundle) mulAdd(x, y, z value) value {
	return b.each(func(i int) Op {
		VFMADD213PS(z[i], y[i], x[i])
		return x[i]
	})
}

// addMul returns z + x×y in z's registers.
func (b bundle) addMul(z, x, y value) value {
	return b.each(func(i int) Op {
		VFMADD231PS(y[i], x[i], z[i])
		return z[i]
	})
}

// polynomial takes coefficients from the highest power down.
func (b bundle) polynomial(x value, coefficients ...float64) value {
	sum := b.apply(VMOVAPS, b.number(coefficients[0]))
	for _, coefficient := range coefficients[1:] {
		sum = b.mulAdd(sum, x, b.number(coefficient))
	}
	return sum
}

// Predicates of VCMPPS.
const (
	isEqual    = 0x00
	notAtLeast = 0x19
	isGreater  = 0x1e
)

// where returns then in the lanes where the comparison of x with y holds, and zero elsewhere.
func (b bundle) where(x value, predicate uint8, y, then value) value {
	return b.each(func(i int) Op {
		result := b.vector()
		if b.wide() {
			mask := K()
			VCMPPS(U8(predicate), y[i], x[i], mask)
			VMOVAPS_Z(then[i], mask, result)
		} else {
			VCMPPS(U8(predicate), y[i], x[i], result)
			VANDPS(then[i], result, result)
		}
		return result
	})
}

// extreme is VMAXPS or VMINPS that keeps a NaN from either side. Those return their second
// operand for a NaN, so one of the two orders has it.
func (b bundle) extreme(instruction func(...Op), x, y value) value {
	return b.apply(VORPS, b.apply(instruction, x, y), b.apply(instruction, y, x))
}
