package imagefile

import (
	"encoding/binary"
	"image"
	"io"

	"github.com/disintegration/imaging"
)

// TIFF's tags, and some of their values.
const (
	tagCompression, group3, group4 = 259, 3, 4
	tagPhotometric, blackIsZero    = 262, 1
	tagOrientation                 = 274
)

var uprightBy = map[uint32]func(image.Image) *image.NRGBA{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV, 5: imaging.Transpose,
	6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

// finishTIFF obeys the tags that the decoder does not: it ignores the orientation, and reads a
// fax-compressed picture as if zero were always white.
func finishTIFF(decoded image.Image, file io.ReadSeeker) (image.Image, error) {
	tags, err := readTags(file)
	if err != nil {
		return nil, err
	}
	if fax := tags[tagCompression] == group3 || tags[tagCompression] == group4; fax && tags[tagPhotometric] == blackIsZero {
		decoded = imaging.Invert(decoded)
	}
	if turn := uprightBy[tags[tagOrientation]]; turn != nil {
		decoded = turn(decoded)
	}
	return decoded, nil
}

// readTags gives the first page's tags. Their values are right only if they are one whole number.
func readTags(file io.ReadSeeker) (map[uint16]uint32, error) {
	var order binary.ByteOrder = binary.LittleEndian
	readAt := func(offset int64, into any) error {
		if _, err := file.Seek(offset, io.SeekStart); err != nil {
			return err
		}
		return binary.Read(file, order, into)
	}
	var header [8]byte
	if err := readAt(0, &header); err != nil {
		return nil, err
	}
	if header[0] == 'M' {
		order = binary.BigEndian
	}
	directory := int64(order.Uint32(header[4:]))
	var count uint16
	if err := readAt(directory, &count); err != nil {
		return nil, err
	}
	entries := make([]struct {
		Tag, Type uint16
		Count     uint32
		Value     [4]byte
	}, count)
	if err := readAt(directory+2, entries); err != nil {
		return nil, err
	}
	const short = 3
	tags := map[uint16]uint32{}
	for _, entry := range entries {
		if tags[entry.Tag] = order.Uint32(entry.Value[:]); entry.Type == short {
			tags[entry.Tag] = uint32(order.Uint16(entry.Value[:]))
		}
	}
	return tags, nil
}
