package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/percept-vision/percept/core/graph"
)

const (
	signBit      = 0x80000000
	mantissaBits = 23
)

// formula computes a function. arg loads an argument, and may be called again to spare a register.
func (b bundle) formula(f graph.Func, arg func(n int) value) value {
	if instruction, ok := map[graph.Func]func(...operand.Op){graph.Add: VADDPS, graph.Sub: VSUBPS, graph.Mul: VMULPS, graph.Div: VDIVPS}[f]; ok {
		return b.apply(instruction, arg(0), arg(1))
	}
	switch f {
	case graph.Identity, graph.Detach:
		return arg(0)
	case graph.MulAdd:
		return b.mulAdd(arg(0), arg(1), arg(2))
	case graph.Maximum:
		return b.extreme(VMAXPS, arg(0), arg(1))
	case graph.Minimum:
		return b.extreme(VMINPS, arg(0), arg(1))
	case graph.Greater:
		return b.where(arg(0), isGreater, arg(1), b.number(1))
	case graph.Equal:
		return b.where(arg(0), isEqual, arg(1), b.number(1))
	case graph.Mask:
		return b.where(arg(1), isGreater, b.number(0), arg(0))
	case graph.Abs:
		return b.abs(arg(0))
	case graph.Floor:
		return b.floor(arg(0))
	case graph.Sqrt:
		return b.apply(VSQRTPS, arg(0))
	case graph.Exp:
		return b.exp(arg(0))
	case graph.Log:
		return b.log(func() value { return arg(0) })
	case graph.Sigmoid:
		decay := b.exp(b.apply(VXORPS, arg(0), b.bits(signBit)))
		one := b.number(1)
		return b.apply(VDIVPS, one, b.apply(VADDPS, decay, one))
	case graph.GELU:
		// max(x, 0) - |x| Φ(-|x|)
		bell := b.bell(arg(0))
		size := b.abs(arg(0))
		excess := b.apply(VMULPS, b.apply(VMULPS, b.tailOverBell(size), size), bell)
		return b.apply(VSUBPS, b.apply(VMAXPS, arg(0), b.number(0)), excess)
	case graph.GELUGrad:
		// The slope at -|x| is Φ(-|x|) - |x| φ(x), and the slope at |x| is 1 less that.
		bell := b.bell(arg(0))
		size := b.abs(arg(0))
		ratio := b.tailOverBell(size)
		ratio = b.addMul(ratio, size, b.number(-1/math.Sqrt(2*math.Pi)))
		below := b.mulAdd(ratio, bell, b.number(-0.5))
		signed := b.apply(VXORPS, below, b.apply(VANDPS, arg(0), b.bits(signBit)))
		return b.apply(VMULPS, b.apply(VSUBPS, b.number(0.5), signed), arg(1))
	}
	panic("no formula for " + f.String())
}

func (b bundle) abs(x value) value { return b.apply(VANDPS, x, b.bits(signBit-1)) }

func (b bundle) floor(x value) value {
	const downwards = operand.U8(9)
	return b.each(func(i int) operand.Op {
		if b.wide() {
			VRNDSCALEPS(downwards, x[i], x[i])
		} else {
			VROUNDPS(downwards, x[i], x[i])
		}
		return x[i]
	})
}

// smallPower is base^r = exp(r logBase), for |r logBase| ≤ ln(2)/2.
func (b bundle) smallPower(r value, logBase float64) value {
	const degree = 6
	coefficients, term := make([]float64, degree+1), 1.0
	for power := range coefficients {
		coefficients[degree-power] = term
		term *= logBase / float64(power+1)
	}
	return b.polynomial(r, coefficients...)
}

// exp is 0 below about -87.7, and infinite above 88.4.
func (b bundle) exp(x value) value {
	const ln2High = 0.693359375 // few bits, so that its product with the exponent is exact
	x = b.apply(VMINPS, b.number(89), b.apply(VMAXPS, b.number(-88), x))
	exponent := b.apply(VCVTPS2DQ, b.apply(VMULPS, x, b.number(math.Log2E)))
	whole := b.apply(VCVTDQ2PS, exponent)
	x = b.addMul(b.addMul(x, whole, b.number(-ln2High)), whole, b.number(ln2High-math.Ln2))
	scale := b.shift(VPSLLD, b.apply(VPADDD, exponent, b.bits(127)), mantissaBits)
	return b.apply(VMULPS, b.smallPower(x, 1), scale)
}

// bell is exp(-x²/2), held above 2⁻⁶⁰ so that products with it do not turn subnormal and slow.
func (b bundle) bell(x value) value {
	power := b.apply(VMULPS, b.apply(VMULPS, x, x), b.number(-math.Log2E/2))
	power = b.apply(VMAXPS, power, b.number(-60))
	rounder := b.number(3 << (mantissaBits - 1))
	rounded := b.apply(VADDPS, power, rounder)
	fraction := b.apply(VSUBPS, power, b.apply(VSUBPS, rounded, rounder))
	return b.apply(VPADDD, b.smallPower(fraction, math.Ln2), b.shift(VPSLLD, rounded, mantissaBits))
}

// tailOverBell is Φ(-x) / exp(-x²/2) for x ≥ 0: Abramowitz and Stegun's formula 7.1.26.
func (b bundle) tailOverBell(x value) value {
	const p = 0.3275911 / math.Sqrt2
	t := b.apply(VADDPS, x, b.number(1/p))
	t = b.apply(VDIVPS, b.number(1/p), t)
	return b.apply(VMULPS, b.polynomial(t, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2), t)
}

// log splits x into 2^e × m with m near 1, and sums the series of 2 artanh((m-1)/(m+1)).
func (b bundle) log(x func() value) value {
	rootHalf := math.Float32bits(1 / math.Sqrt2)
	// A subnormal x has no exponent to read, so it is scaled up first.
	ifSubnormal := func(then float64) value { return b.where(x(), notAtLeast, b.number(0x1p-126), b.number(then)) }
	normal := b.mulAdd(ifSubnormal(1<<mantissaBits-1), x(), x())
	shifted := b.apply(VPSUBD, normal, b.bits(rootHalf))
	exponent := b.apply(VCVTDQ2PS, b.shift(VPSRAD, shifted, mantissaBits))
	exponent = b.apply(VSUBPS, exponent, ifSubnormal(mantissaBits))
	m := b.apply(VPADDD, b.apply(VANDPS, shifted, b.bits(1<<mantissaBits-1)), b.bits(rootHalf))
	s := b.apply(VDIVPS, b.apply(VSUBPS, m, b.number(1)), b.apply(VADDPS, m, b.number(1)))
	series := b.polynomial(b.apply(VMULPS, s, s), 2.0/9, 2.0/7, 2.0/5, 2.0/3, 2)
	result := b.addMul(b.apply(VMULPS, series, s), exponent, b.number(math.Ln2))
	for _, special := range []struct {
		predicate   uint8
		at, becomes float64
	}{{isEqual, 0, math.Inf(-1)}, {isEqual, math.Inf(1), math.Inf(1)}, {notAtLeast, 0, math.NaN()}} {
		result = b.apply(VADDPS, result, b.where(x(), special.predicate, b.number(special.at), b.number(special.becomes)))
	}
	return result
}

// scramble is the hash of graph.Noise.
func (b bundle) scramble(x value) value {
	fold := func(x value, count uint8) value { return b.apply(VXORPS, x, b.shift(VPSRLD, x, count)) }
	x = b.apply(VPMULLD, fold(x, 16), b.bits(0x85ebca6b))
	x = b.apply(VPMULLD, fold(x, 13), b.bits(0xc2b2ae35))
	return fold(x, 16)
}
