package nifti

import (
	"encoding/binary"
	"math"
)

type dataType struct {
	size   int
	decode func(order binary.ByteOrder, b []byte) float64
}

var (
	u8  = dataType{1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }}
	i8  = dataType{1, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }}
	u16 = dataType{2, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }}
	i16 = dataType{2, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }}
	u32 = dataType{4, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }}
	i32 = dataType{4, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }}
	u64 = dataType{8, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }}
	i64 = dataType{8, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }}
	f32 = dataType{4, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }}
	f64 = dataType{8, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }}
)

// dataTypes holds the real types by NIfTI's codes.
var dataTypes = map[float64]dataType{2: u8, 4: i16, 8: i32, 16: f32, 64: f64, 256: i8, 512: u16, 768: u32, 1024: i64, 1280: u64}
