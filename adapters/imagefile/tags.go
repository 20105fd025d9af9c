package imagefile

import (
	"encoding/binary"
	"io"
)

// The tags of TIFF, which EXIF shares, and some of their values.
const (
	tagWidth, tagBits, tagSamples, tagTileWidth = 256, 258, 277, 322

	tagCompression, group3, group4, jpegInTIFF = 259, 3, 4, 7
	tagPhotometric, blackIsZero, rgb, cmyk     = 262, 1, 2, 5
	tagOrientation                             = 274
	tagPlanar, separatePlanes                  = 284, 2
	tagPredictor, differences                  = 317, 2
	tagExtra, associatedAlpha                  = 338, 1
	tagSampleFormat, unsigned                  = 339, 1

	typeShort, typeLong = 3, 4
)

type entry struct {
	Tag, Type uint16
	Count     uint32
	Value     [4]byte
}

// directory holds the tags of a first page.
type directory struct {
	order   binary.ByteOrder
	entries map[uint16]entry
	file    *io.SectionReader
}

func readDirectory(file *io.SectionReader) (directory, error) {
	d := directory{binary.LittleEndian, map[uint16]entry{}, file}
	var header [8]byte
	if err := d.readAt(0, &header); err != nil {
		return d, err
	}
	if header[0] == 'M' {
		d.order = binary.BigEndian
	}
	start := int64(d.order.Uint32(header[4:]))
	var count uint16
	if err := d.readAt(start, &count); err != nil {
		return d, err
	}
	entries := make([]entry, count)
	if err := d.readAt(start+2, entries); err != nil {
		return d, err
	}
	for _, e := range entries {
		d.entries[e.Tag] = e
	}
	return d, nil
}

func (d directory) readAt(offset int64, into any) error {
	return binary.Read(io.NewSectionReader(d.file, offset, d.file.Size()), d.order, into)
}

// first is the first value of a tag of whole numbers, or 0.
func (d directory) first(tag uint16) uint32 {
	e := d.entries[tag]
	if e.Type != typeShort {
		return d.order.Uint32(e.Value[:])
	}
	value := d.order.Uint16(e.Value[:])
	if e.Count > 2 && d.readAt(int64(d.order.Uint32(e.Value[:])), &value) != nil {
		return 0
	}
	return uint32(value)
}

func (d directory) set(tag uint16, value uint32) {
	e := entry{Tag: tag, Type: typeLong, Count: 1}
	d.order.PutUint32(e.Value[:], value)
	d.entries[tag] = e
}
