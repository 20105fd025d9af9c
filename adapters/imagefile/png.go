package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/percept-vision/percept/core/picture"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"

	filterNone, filterSub, filterUp, filterAverage, filterPaeth = 0, 1, 2, 3, 4
)

// pngChannels has the channels of a colour type, followed by no interlace, at 8 bits a sample.
var pngChannels = map[string]int{"\x08\x00\x00\x00\x00": 1, "\x08\x02\x00\x00\x00": 3, "\x08\x06\x00\x00\x00": 4}

// decodeCommonPNG reads grey, RGB and RGBA of 8 bits, several times as fast as image/png does. It gives up on
// anything else or wrong, which that then reads or explains.
func decodeCommonPNG(file *io.SectionReader) (picture.Picture, bool) {
	const headerStart = pngSignature + "\x00\x00\x00\x0dIHDR"
	head := make([]byte, len(headerStart)+13)
	_, _ = file.ReadAt(head, 0)
	fields, isPNG := bytes.CutPrefix(head, []byte(headerStart))
	width, height, channels := int(binary.BigEndian.Uint32(fields)), int(binary.BigEndian.Uint32(fields[4:])), pngChannels[string(fields[8:])]
	if !isPNG || channels == 0 || checkSize(image.Config{Width: width, Height: height}) != nil {
		return picture.Picture{}, false
	}
	const roomForMetadata = 1 << 20
	if file.Size() > int64(2*width*height*channels+roomForMetadata) {
		return picture.Picture{}, false
	}
	content := make([]byte, file.Size())
	if _, err := file.ReadAt(content, 0); err != nil {
		return picture.Picture{}, false
	}
	pixels := inflateRows(joinImageData(content), height, width*channels, channels)
	if pixels != nil && channels == 4 {
		return flatten(&image.NRGBA{Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}), true
	}
	return picture.Picture{Width: width, Height: height, Channels: channels, Pixels: pixels}, pixels != nil
}

// joinImageData moves the bodies of the IDAT chunks together, in place. It is nil if a chunk is damaged or
// out of place, or has a bearing on the colours.
func joinImageData(file []byte) []byte {
	const frame = 12 // a length and a name before the body, and a checksum after it
	joined, previous := file[:0], ""
	for rest := file[len(pngSignature):]; len(rest) >= frame; {
		length := int64(binary.BigEndian.Uint32(rest))
		if length > int64(len(rest)-frame) || crc32.ChecksumIEEE(rest[4:8+length]) != binary.BigEndian.Uint32(rest[8+length:]) {
			return nil
		}
		name := string(rest[4:8])
		switch {
		case name == "IEND" && length == 0:
			return joined
		case name == "IDAT" && (len(joined) == 0 || previous == name):
			joined = append(joined, rest[8:8+length]...)
		case name == "IEND", name == "IDAT", name == "PLTE", name == "tRNS", name == "IHDR" && previous != "":
			return nil
		}
		previous, rest = name, rest[frame+length:]
	}
	return nil
}

// inflateRows is nil unless the stream holds exactly these rows, each after the number of its filter.
func inflateRows(packed []byte, height, rowBytes, pixelBytes int) []byte {
	stream, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	// Both rows start with a pixel of zeros, which is the first one's neighbour.
	row, above := make([]byte, pixelBytes+rowBytes), make([]byte, pixelBytes+rowBytes)
	pixels := make([]byte, 0, height*rowBytes)
	for range height {
		if _, err := io.ReadFull(stream, row[pixelBytes-1:]); err != nil {
			return nil
		}
		filter := row[pixelBytes-1]
		if row[pixelBytes-1] = 0; !unfilter(filter, row, above, pixelBytes) {
			return nil
		}
		pixels, row, above = append(pixels, row[pixelBytes:]...), above, row
	}
	// The checksum is tested at the stream's end.
	if _, err := io.ReadFull(stream, row[:1]); !errors.Is(err, io.EOF) {
		return nil
	}
	return pixels
}

// unfilter adds to each byte after the first pixel what the filter predicts from its neighbours.
func unfilter(filter byte, row, above []byte, pixelBytes int) (known bool) {
	own := row[pixelBytes:]
	left, up, corner := row[:len(own)], above[pixelBytes:][:len(own)], above[:len(own)]
	switch filter {
	case filterNone:
	case filterSub:
		for i := range own {
			own[i] += left[i]
		}
	case filterUp:
		for i := range own {
			own[i] += up[i]
		}
	case filterAverage:
		for i := range own {
			own[i] += uint8((int(left[i]) + int(up[i])) >> 1)
		}
	case filterPaeth:
		for i := range own {
			own[i] += paeth(left[i], up[i], corner[i])
		}
	default:
		return false
	}
	return true
}

// paeth is the neighbour nearest to left + up - corner, in a form that compiles without branches.
func paeth(left, up, corner uint8) uint8 {
	low, high, nearest := min(int(left), int(up)), max(int(left), int(up)), int(corner)
	threshold := 3*nearest - int(up) - int(left)
	if high <= threshold {
		nearest = low
	}
	if threshold <= low {
		nearest = high
	}
	return uint8(nearest)
}
