package tensorfile

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/nlpodyssey/safetensors"
)

// element is a type of number, under the names that the formats give it.
type element struct {
	safetensors    safetensors.DType
	storage, dtype string
	size           int
	decode         func(values []float32, raw []byte)
}

var little = binary.LittleEndian

var elements = []element{
	{safetensors.F32, "torch.FloatStorage", "torch.float32", 4, decodeFloat32},
	{safetensors.F64, "torch.DoubleStorage", "torch.float64", 8, each(8, func(b []byte) float64 { return math.Float64frombits(little.Uint64(b)) })},
	{safetensors.F16, "torch.HalfStorage", "torch.float16", 2, decodeFloat16},
	{safetensors.BF16, "torch.BFloat16Storage", "torch.bfloat16", 2, each(2, func(b []byte) float32 { return math.Float32frombits(uint32(little.Uint16(b)) << 16) })},
	{safetensors.I64, "torch.LongStorage", "torch.int64", 8, each(8, func(b []byte) int64 { return int64(little.Uint64(b)) })},
	{safetensors.I32, "torch.IntStorage", "torch.int32", 4, each(4, func(b []byte) int32 { return int32(little.Uint32(b)) })},
	{safetensors.I16, "torch.ShortStorage", "torch.int16", 2, each(2, func(b []byte) int16 { return int16(little.Uint16(b)) })},
	{safetensors.I8, "torch.CharStorage", "torch.int8", 1, each(1, func(b []byte) int8 { return int8(b[0]) })},
	{safetensors.U64, "", "torch.uint64", 8, each(8, little.Uint64)},
	{safetensors.U32, "", "torch.uint32", 4, each(4, little.Uint32)},
	{safetensors.U16, "", "torch.uint16", 2, each(2, little.Uint16)},
	{safetensors.U8, "torch.ByteStorage", "torch.uint8", 1, each(1, func(b []byte) uint8 { return b[0] })},
	{safetensors.BOOL, "torch.BoolStorage", "torch.bool", 1, each(1, func(b []byte) uint8 { return min(b[0], 1) })},
}

func findElement(matches func(element) bool) (element, bool) {
	if at := slices.IndexFunc(elements, matches); at >= 0 {
		return elements[at], true
	}
	return element{}, false
}

// decodeFloat32 spares the commonest type a call for each value.
func decodeFloat32(values []float32, raw []byte) {
	for i := range values {
		values[i] = math.Float32frombits(little.Uint32(raw[4*i:]))
	}
}

func each[T float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](size int, one func([]byte) T) func([]float32, []byte) {
	return func(values []float32, raw []byte) {
		for i := range values {
			values[i] = float32(one(raw[size*i:]))
		}
	}
}

func decodeFloat16(values []float32, raw []byte) {
	table := halves()
	for ; len(values) >= 4 && len(raw) >= 8; values, raw = values[4:], raw[8:] {
		four := little.Uint64(raw)
		values[0], values[1], values[2], values[3] = table[uint16(four)], table[uint16(four>>16)], table[uint16(four>>32)], table[four>>48]
	}
	for i := range values {
		values[i] = table[little.Uint16(raw[2*i:])]
	}
}

// halves has the value of each float16.
var halves = sync.OnceValue(func() *[1 << 16]float32 {
	var table [1 << 16]float32
	for bits := range table {
		table[bits] = half(uint32(bits))
	}
	return &table
})

func half(bits uint32) float32 {
	moved := bits&0x8000<<16 | bits&0x7fff<<13
	if bits&0x7c00 == 0x7c00 { // infinity or NaN
		return math.Float32frombits(moved | 0x7f800000)
	}
	// The product corrects the exponent's bias, for subnormal numbers too.
	return math.Float32frombits(moved) * 0x1p112
}
