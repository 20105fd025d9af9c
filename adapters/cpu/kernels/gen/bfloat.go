package main

import (
	"encoding/binary"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Go's assembler lacks AVX-512's bfloat16 instructions. Others that read and write the same
// registers stand in for them until registers are allocated, and are then replaced by bytes.
var (
	vdpbf16ps      = VPDPWSSD
	vcvtne2ps2bf16 = VPADDUSW
	encodings      = map[string]struct{ prefix, opcode byte }{"VPDPWSSD": {0b10, 0x52}, "VPADDUSW": {0b11, 0x72}}
)

// encodeStandIns writes EVEX.512 instructions of the map 0F38 on three registers.
func encodeStandIns(function *ir.Function) error {
	var nodes []ir.Node
	for _, node := range function.Nodes {
		instruction, _ := node.(*ir.Instruction)
		if instruction == nil || encodings[instruction.Opcode].opcode == 0 {
			nodes = append(nodes, node)
			continue
		}
		number := func(i int) byte { return byte(instruction.Operands[i].(reg.Physical).PhysicalIndex()) }
		e, second, first, result := encodings[instruction.Opcode], number(0), number(1), number(2)
		evex := []byte{
			0x62,
			^(result&8<<4|second&24<<2|result&16)&0xF0 | 0b10,
			^first&15<<3 | 0b100 | e.prefix,
			0x40 | ^first&16>>1,
		}
		modes := 0xC0 | result&7<<3 | second&7
		nodes = append(nodes,
			&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(binary.LittleEndian.Uint32(evex))}},
			&ir.Instruction{Opcode: "WORD", Operands: []Op{U16(uint16(modes)<<8 | uint16(e.opcode))}})
	}
	function.Nodes = nodes
	return nil
}

// pairedTable generates the bfloat16 kernels, and returns the Paired that lists them.
func (s isa) pairedTable() string {
	return fmt.Sprintf("\nvar %sPaired = Paired{\nPair: %s,\nProduct: %s,\n}\n", s.name, s.pair(), s.products("PairedProduct", vdpbf16ps))
}

func (s isa) pair() string {
	interleaving := GLOBL("interleaving", RODATA|NOPTR)
	for lane := range s.lanes {
		DATA(4*lane, U32((s.lanes+lane)<<16|lane))
	}
	return s.function("Pair", "dst, low, high *float32, n int", func() {
		dst, low, high, order := loaded("dst"), loaded("low"), loaded("high"), s.load(interleaving, nil)
		s.sweep(argument("n"), 4, func(at address, vectors int, mask Op) {
			for i := range vectors {
				v := s.vector()
				vcvtne2ps2bf16(s.load(at(low, i), mask), s.load(at(high, i), mask), v)
				VPERMW(v, order, v)
				s.store(v, at(dst, i), mask)
			}
		})
	})
}
