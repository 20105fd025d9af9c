package labelcache

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/percept-vision/percept/ports"
)

// A record is a key, the label's length, the label, and a checksum of those three.
const (
	keyBytes    = len(ports.LabelKey{})
	headerBytes = keyBytes + 4
)

func encode(labels ports.PackedLabels) (records []byte) {
	for key, label := range labels {
		start := len(records)
		records = append(binary.LittleEndian.AppendUint32(append(records, key[:]...), uint32(len(label))), label...)
		records = binary.LittleEndian.AppendUint32(records, crc32.ChecksumIEEE(records[start:]))
	}
	return records
}

// decode stops at the first record that is cut off or damaged, since the next cannot be found.
func decode(records []byte, into ports.PackedLabels) {
	for len(records) >= headerBytes {
		end := int64(headerBytes) + int64(binary.LittleEndian.Uint32(records[keyBytes:]))
		if end+crc32.Size > int64(len(records)) || crc32.ChecksumIEEE(records[:end]) != binary.LittleEndian.Uint32(records[end:]) {
			return
		}
		into[ports.LabelKey(records)] = records[headerBytes:end:end]
		records = records[end+crc32.Size:]
	}
}
