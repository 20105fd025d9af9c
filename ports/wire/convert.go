package wire

import (
	"unsafe"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}

func mapValues[From, To any](from map[string]From, convert func(From) To) map[string]To {
	to := make(map[string]To, len(from))
	for name, value := range from {
		to[name] = convert(value)
	}
	return to
}

func toInt64s(values []int) []int64 { return mapSlice(values, func(v int) int64 { return int64(v) }) }

func toInts(values []int64) []int { return mapSlice(values, func(v int64) int { return int(v) }) }

func encodeShape[S ~[]int](shape S) *wirev1.Shape { return &wirev1.Shape{Lengths: toInt64s(shape)} }

func decodeShape[S ~[]int](shape *wirev1.Shape) S { return toInts(shape.GetLengths()) }

func encodePicture(p picture.Picture) *wirev1.Picture {
	return &wirev1.Picture{Width: int32(p.Width), Height: int32(p.Height), Channels: int32(p.Channels), Pixels: p.Pixels}
}

func decodePicture(p *wirev1.Picture) picture.Picture {
	return picture.Picture{Width: int(p.GetWidth()), Height: int(p.GetHeight()), Channels: int(p.GetChannels()), Pixels: p.GetPixels()}
}

func encodePreparation(input picture.Preparation) *wirev1.Preparation {
	return &wirev1.Preparation{Size: int64(input.Size), Channels: int64(input.Channels), Mean: input.Mean, Deviation: input.Deviation}
}

func decodePreparation(input *wirev1.Preparation) picture.Preparation {
	return picture.Preparation{Size: int(input.GetSize()), Channels: int(input.GetChannels()), Mean: input.GetMean(), Deviation: input.GetDeviation()}
}

func packArray(array ports.Array) *wirev1.PackedArray {
	return &wirev1.PackedArray{Shape: toInt64s(array.Shape), Values: reinterpret[uint8](array.Values)}
}

func unpackArray(message *wirev1.PackedArray) ports.Array {
	return ports.Array{Shape: toInts(message.GetShape()), Values: reinterpret[float32](message.GetValues())}
}

// reinterpret views the same memory as another type.
func reinterpret[To, From uint8 | int32 | float32 | float64](values []From) []To {
	length := uintptr(len(values)) * unsafe.Sizeof(From(0)) / unsafe.Sizeof(To(0))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), length)
}
