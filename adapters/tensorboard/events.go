package tensorboard

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// The fields of TensorFlow's Event, Summary and Summary.Value.
const (
	eventWallTime, eventStep, eventFileVersion, eventSummary = 1, 2, 3, 5
	summaryValue                                             = 1
	valueTag, valueSimple                                    = 1, 2
)

func event(at time.Time, step int, field protowire.Number, content []byte) []byte {
	seconds := float64(at.UnixMicro()) / 1e6
	message := protowire.AppendFixed64(protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type), math.Float64bits(seconds))
	message = protowire.AppendVarint(protowire.AppendTag(message, eventStep, protowire.VarintType), uint64(step))
	return appendField(message, field, content)
}

// stepAt is where the step lies in what event makes.
const stepAt = 1 + 8 + 1

func appendField(message []byte, field protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), content)
}

func versionEvent(at time.Time) []byte {
	return event(at, 0, eventFileVersion, []byte("brain.Event:2"))
}

func scalarEvent(at time.Time, step int, values map[string]float64) []byte {
	var summary []byte
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := protowire.AppendTag(appendField(nil, valueTag, []byte(name)), valueSimple, protowire.Fixed32Type)
		summary = appendField(summary, summaryValue, protowire.AppendFixed32(value, math.Float32bits(float32(values[name]))))
	}
	return event(at, step, eventSummary, summary)
}

// A TFRecord is a length and its checksum, and then the data and its checksum.
const frameHead, frameTail = 8 + 4, 4

func frame(data []byte) []byte {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	return slices.Concat(length, maskedSum(length), data, maskedSum(data))
}

func maskedSum(data []byte) []byte {
	sum := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
	return binary.LittleEndian.AppendUint32(nil, bits.RotateLeft32(sum, -15)+0xa282ead8)
}

// lengthBefore measures the whole records at a file's start that are of earlier steps.
func lengthBefore(stored []byte, step int) (length int) {
	for rest := stored; len(rest) >= frameHead+frameTail; rest = stored[length:] {
		size := binary.LittleEndian.Uint64(rest)
		if size < stepAt || size > uint64(len(rest)-frameHead-frameTail) {
			break
		}
		data := rest[frameHead:][:size]
		record := frame(data)
		if at, _ := protowire.ConsumeVarint(data[stepAt:]); at >= uint64(step) || !bytes.HasPrefix(rest, record) {
			break
		}
		length += len(record)
	}
	return length
}
