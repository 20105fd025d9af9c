package imagefile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"

	"github.com/disintegration/imaging"
	"golang.org/x/image/tiff"
)

func isTIFF(start string) bool { return start == "II*\x00" || start == "MM\x00*" }

func isBigTIFF(start string) bool { return start == "II+\x00" || start == "MM\x00+" }

// decodeTIFF obeys the tags that the decoder does not: it knows neither CMYK nor grey with alpha, ignores the orientation, and
// reads a fax-compressed picture as if zero were always white.
func decodeTIFF(file *io.SectionReader) (decoded image.Image, err error) {
	d, err := readDirectory(file)
	if err != nil {
		return nil, err
	}
	photometric, compression, eightBits := d.first(tagPhotometric), d.first(tagCompression), d.first(tagBits) == 8
	switch samples := d.first(tagSamples); {
	case d.first(tagSampleFormat) > unsigned:
		return nil, unsupported("its samples are signed or floating-point numbers, whose black and white are not known")
	case d.first(tagPlanar) == separatePlanes && samples > 1:
		return nil, unsupported("it keeps its channels in separate planes")
	case compression == jpegInTIFF:
		return nil, unsupported("it is a TIFF with JPEG compression")
	case eightBits && photometric == cmyk && samples == 4:
		decoded, err = d.decodeCMYK()
	case eightBits && photometric == blackIsZero && samples == 2:
		decoded, err = d.decodeGreyWithAlpha()
	default:
		decoded, err = decodePlainTIFF(file)
	}
	if err != nil {
		return nil, err
	}
	if fax := compression == group3 || compression == group4; fax && photometric == blackIsZero {
		decoded = imaging.Invert(decoded)
	}
	return upright(decoded, d), nil
}

func decodePlainTIFF(file io.Reader) (image.Image, error) {
	// The decoder reads at offsets, and so leaves the file where it is.
	header, err := tiff.DecodeConfig(file)
	if err == nil {
		err = checkSize(header)
	}
	if err != nil {
		return nil, err
	}
	return tiff.Decode(file)
}

func unsupported(why string) error { return fmt.Errorf("%s: save it as PNG", why) }

// decodeAs gives the decoder the file with the changed directory in place of its own.
func decodeAs[Kind image.Image](d directory) (kind Kind, err error) {
	if d.file.Size() > 8*MaxPixels {
		return kind, unsupported("it is too large for a TIFF of its kind")
	}
	changed, err := io.ReadAll(io.NewSectionReader(d.file, 0, d.file.Size()))
	if err != nil {
		return kind, err
	}
	d.order.PutUint32(changed[4:], uint32(len(changed)))
	changed, _ = binary.Append(changed, d.order, uint16(len(d.entries)))
	for _, tag := range slices.Sorted(maps.Keys(d.entries)) {
		changed, _ = binary.Append(changed, d.order, d.entries[tag])
	}
	decoded, err := decodePlainTIFF(bytes.NewReader(changed))
	kind, ok := decoded.(Kind)
	if err == nil && !ok {
		err = errors.New("its tags contradict each other")
	}
	return kind, err
}

func (d directory) decodeCMYK() (image.Image, error) {
	d.set(tagPhotometric, rgb)
	d.set(tagExtra, associatedAlpha)
	inks, err := decodeAs[*image.RGBA](d)
	if err != nil {
		return nil, err
	}
	return &image.CMYK{Pix: inks.Pix, Stride: inks.Stride, Rect: inks.Rect}, nil
}

// decodeGreyWithAlpha reads the pairs as a grey picture of twice the width.
func (d directory) decodeGreyWithAlpha() (image.Image, error) {
	width, extra, predicted := d.first(tagWidth), d.first(tagExtra), d.first(tagPredictor) == differences
	block := int(cmp.Or(d.first(tagTileWidth), width))
	for tag, value := range map[uint16]uint32{tagWidth: 2 * min(width, MaxPixels), tagTileWidth: 2 * d.first(tagTileWidth), tagSamples: 1, tagBits: 8, tagPredictor: 1} {
		d.set(tag, value)
	}
	pairs, err := decodeAs[*image.Gray](d)
	if err != nil {
		return nil, err
	}
	spread := image.NewNRGBA(image.Rect(0, 0, int(width), pairs.Rect.Dy()))
	var grey, alpha uint8
	for i := range len(pairs.Pix) / 2 {
		if !predicted || i%int(width)%block == 0 {
			grey, alpha = 0, 0
		}
		grey, alpha = grey+pairs.Pix[2*i], alpha+pairs.Pix[2*i+1]
		copy(spread.Pix[4*i:], []uint8{grey, grey, grey, alpha})
	}
	if extra == associatedAlpha {
		return (*image.RGBA)(spread), nil
	}
	return spread, nil
}
