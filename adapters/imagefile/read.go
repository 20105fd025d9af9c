// Package imagefile reads pictures in the common file formats, and encodes them as PNG.
package imagefile

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "github.com/disintegration/imaging" // registers PNG, JPEG and GIF
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // registers WebP

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// MaxPixels is the size of the largest picture that is read.
const MaxPixels = 64_000_000

// Formats names the formats that are read, for messages.
const Formats = "PNG, JPEG, TIFF, BMP, GIF or WebP"

var (
	readable   = []string{".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp"}
	unreadable = []string{".pbm", ".pgm", ".ppm", ".pnm", ".tga", ".heic", ".heif", ".avif", ".jp2", ".jxl"}
)

// IsImage tells pictures from stray files by their names. A picture in a format that cannot be read
// is an error, since to pass over it would silently shrink a data set.
func IsImage(path string) (bool, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if slices.Contains(unreadable, extension) {
		return false, ports.BadInput("%q: %s pictures cannot be read: convert it to %s", path, extension, Formats)
	}
	return slices.Contains(readable, extension), nil
}

// Read loads a picture as grey or RGB, upright by its orientation tag if it is a JPEG or a TIFF.
func Read(path string) (picture.Picture, error) {
	file, err := os.Open(path)
	if err != nil {
		return picture.Picture{}, ports.BadInput("cannot read a picture: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return picture.Picture{}, err
	}
	decoded, err := decode(io.NewSectionReader(file, 0, info.Size()))
	switch {
	case info.IsDir():
		return picture.Picture{}, ports.BadInput("%q is a folder, not a picture", path)
	case info.Size() == 0:
		return picture.Picture{}, ports.BadInput("%q is empty, or is not a file on a disk", path)
	case errors.Is(err, image.ErrFormat):
		return picture.Picture{}, ports.BadInput("%q is not a %s picture", path, Formats)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return picture.Picture{}, ports.BadInput("%q is cut off: copy it again", path)
	case errors.Is(err, bmp.ErrUnsupported):
		err = unsupported("it is a BMP with compression, 16 bits a pixel or unusual masks")
	case errors.As(err, new(tiff.UnsupportedError)):
		err = unsupported(err.Error())
	}
	if err != nil {
		return picture.Picture{}, ports.BadInput("cannot read the picture %q: %w", path, err)
	}
	return decoded, nil
}

func decode(file *io.SectionReader) (picture.Picture, error) {
	if common, ok := decodeCommonPNG(file); ok {
		return common, nil
	}
	var start [4]byte
	_, _ = file.ReadAt(start[:], 0)
	decodeFormat := decodeOther
	if isTIFF(string(start[:])) {
		decodeFormat = decodeTIFF
	} else if isBigTIFF(string(start[:])) {
		return picture.Picture{}, unsupported("it is a BigTIFF")
	}
	decoded, err := decodeFormat(file)
	if err != nil {
		return picture.Picture{}, err
	}
	return flatten(decoded), nil
}

func decodeOther(file *io.SectionReader) (image.Image, error) {
	header, format, err := image.DecodeConfig(file)
	if err == nil {
		err = checkSize(header)
	}
	if err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(io.NewSectionReader(file, 0, file.Size()))
	switch screen := image.Rect(0, 0, header.Width, header.Height); {
	case err != nil:
		return nil, err
	case format == "jpeg":
		return upright(decoded, exifOf(file)), nil
	case format == "webp":
		finishWebP(decoded)
	case decoded.Bounds() != screen: // A GIF's frame may cover only a part.
		whole := image.NewRGBA(screen)
		draw.Draw(whole, screen, decoded, image.Point{}, draw.Src)
		return whole, nil
	}
	return decoded, nil
}

func checkSize(header image.Config) error {
	if header.Width < 1 || header.Height < 1 || header.Width > MaxPixels/header.Height {
		return fmt.Errorf("it has %d × %d pixels, and the limit is 1 to %d million", header.Width, header.Height, MaxPixels/1_000_000)
	}
	return nil
}
