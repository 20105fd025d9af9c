package labelcache

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"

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

// span is where a label lies in a file.
type span struct {
	offset   int64
	length   uint32
	checksum uint32
}

// scan finds the labels in some records. It stops at the first that is cut off or damaged, since the next cannot be found.
func scan(records io.Reader, found func(ports.LabelKey, span)) {
	in, buffer := bufio.NewReader(records), make([]byte, 4096)
	for offset := int64(0); ; {
		var header [headerBytes]byte
		if _, err := io.ReadFull(in, header[:]); err != nil {
			return
		}
		label, sum := span{offset: offset + int64(headerBytes), length: binary.LittleEndian.Uint32(header[keyBytes:])}, crc32.NewIEEE()
		sum.Write(header[:])
		_, _ = io.CopyBuffer(sum, io.LimitReader(in, int64(label.length)), buffer)
		if binary.Read(in, binary.LittleEndian, &label.checksum) != nil || label.checksum != sum.Sum32() {
			return
		}
		found(ports.LabelKey(header[:]), label)
		offset = label.offset + int64(label.length) + crc32.Size
	}
}

// read gives nil if the record has changed since it was scanned.
func (s span) read(file io.ReaderAt) []byte {
	record := make([]byte, headerBytes+int(s.length))
	if _, err := file.ReadAt(record, s.offset-int64(headerBytes)); err != nil || crc32.ChecksumIEEE(record) != s.checksum {
		return nil
	}
	return record[headerBytes:]
}
