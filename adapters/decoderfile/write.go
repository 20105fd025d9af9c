// Package decoderfile stores a fitted decoder in one file, which is written and read a block of
// units at a time. docs/reference/formats.md has the layout.
package decoderfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

const (
	magic   = "PERCEPT DECODER\n"
	version = 1
)

var order = binary.LittleEndian

// counts starts a block.
type counts struct{ Voxels, Weights, Biases uint32 }

// Files implements ports.DecoderFiles.
type Files struct{}

type writer struct {
	file *wholefile.Pending
	path string
	left int
	// record is reused from block to block.
	record []byte
}

// CreateDecoder implements ports.DecoderFiles. It makes the path's folders.
func (Files) CreateDecoder(path string, info ports.DecoderInfo) (ports.DecoderWriter, error) {
	if err := wholefile.CheckFree(path); err != nil {
		return nil, err
	}
	header, err := json.Marshal(info)
	if err != nil {
		return nil, err
	}
	w := &writer{path: path, left: info.Units()}
	if err = wholefile.MakeFolder(filepath.Dir(path)); err == nil {
		w.file, err = wholefile.Create(filepath.Clean(path))
	}
	if err != nil {
		return nil, ports.BadInput("cannot write %s: %w", path, err)
	}
	if _, err = w.file.Write(order.AppendUint32([]byte(magic), version)); err == nil {
		err = w.writeRecord(header)
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// writeRecord writes the parts after their length and checksum.
func (w *writer) writeRecord(parts ...any) (err error) {
	const prefix = 12
	w.record = append(w.record[:0], make([]byte, prefix)...)
	for _, part := range parts {
		if w.record, err = binary.Append(w.record, order, part); err != nil {
			return err
		}
	}
	order.PutUint64(w.record, uint64(len(w.record)-prefix))
	order.PutUint32(w.record[8:], crc32.ChecksumIEEE(w.record[prefix:]))
	_, err = w.file.Write(w.record)
	return err
}

func (w *writer) Add(units ports.LinearUnits) error {
	w.left -= units.Len()
	return w.writeRecord(counts{uint32(len(units.Voxels)), uint32(len(units.Weights)), uint32(units.Len())}, units.Voxels, units.Weights, units.Biases)
}

func (w *writer) Commit() error {
	if w.left != 0 {
		return fmt.Errorf("%s lacks %d units", w.path, w.left)
	}
	if err := wholefile.CheckFree(w.path); err != nil {
		return err
	}
	return w.file.Commit()
}

func (w *writer) Close() { w.file.Discard() }
