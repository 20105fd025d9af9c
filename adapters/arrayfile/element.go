package arrayfile

import (
	"encoding/binary"
	"slices"

	"github.com/x448/float16"

	"github.com/percept-vision/percept/adapters/tiling"
)

// Float is a type that numbers can be read as.
type Float interface{ float32 | float64 }

type number interface {
	Float | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// element is a stored number's type.
type element struct {
	// kind is NumPy's letter: 'f', 'i' or 'u'.
	kind      byte
	size      int
	bigEndian bool
}

var bigEndianMachine = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

func (e element) order() binary.ByteOrder {
	if e.bigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// decode converts the values at some positions in raw, or all of them if at is nil. It may change raw.
func decode[T Float](e element, raw []byte, at []int, into []T) {
	if e.bigEndian != bigEndianMachine {
		for value := range slices.Chunk(raw, e.size) {
			slices.Reverse(value)
		}
	}
	switch e.bigEndian = false; e {
	case element{kind: 'f', size: 8}:
		convert(tiling.View[float64](raw), at, into)
	case element{kind: 'f', size: 4}:
		convert(tiling.View[float32](raw), at, into)
	case element{kind: 'f', size: 2}:
		convert(tiling.View[uint16](raw), at, into)
		for i, bits := range into {
			into[i] = T(float16.Frombits(uint16(bits)).Float32())
		}
	case element{kind: 'i', size: 8}:
		convert(tiling.View[int64](raw), at, into)
	case element{kind: 'i', size: 4}:
		convert(tiling.View[int32](raw), at, into)
	case element{kind: 'i', size: 2}:
		convert(tiling.View[int16](raw), at, into)
	case element{kind: 'i', size: 1}:
		convert(tiling.View[int8](raw), at, into)
	case element{kind: 'u', size: 8}:
		convert(tiling.View[uint64](raw), at, into)
	case element{kind: 'u', size: 4}:
		convert(tiling.View[uint32](raw), at, into)
	case element{kind: 'u', size: 2}:
		convert(tiling.View[uint16](raw), at, into)
	default:
		convert(raw, at, into)
	}
}

func convert[S number, T Float](from []S, at []int, into []T) {
	if at == nil {
		for i, value := range from[:len(into)] {
			into[i] = T(value)
		}
		return
	}
	for i, position := range at[:len(into)] {
		into[i] = T(from[position])
	}
}

// isNative reports whether stored values are already of the type T.
func isNative[T Float](e element) bool {
	return e == element{kind: 'f', size: binary.Size(T(0)), bigEndian: bigEndianMachine}
}
