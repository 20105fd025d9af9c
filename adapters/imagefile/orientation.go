package imagefile

import (
	"encoding/binary"
	"image"
	"io"

	"github.com/disintegration/imaging"
)

var uprightBy = map[uint32]func(image.Image) *image.NRGBA{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV, 5: imaging.Transpose,
	6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

func upright(decoded image.Image, tags directory) image.Image {
	if _, found := tags.entries[tagOrientation]; !found {
		return decoded
	}
	if turn := uprightBy[tags.first(tagOrientation)]; turn != nil {
		return turn(decoded)
	}
	return decoded
}

// exifOf gives a JPEG file's tags, if it has sound ones. The library's own search gives up if XMP data comes before them.
func exifOf(file *io.SectionReader) directory {
	const app1, startOfScan, signature = 0xe1, 0xda, "Exif\x00\x00"
	var head [4 + len(signature)]byte
	for at := int64(2); ; at += 2 + int64(binary.BigEndian.Uint16(head[2:])) {
		if _, err := file.ReadAt(head[:], at); err != nil || head[0] != 0xff || head[1] == startOfScan {
			return directory{}
		}
		if head[1] == app1 && string(head[4:]) == signature {
			tags, _ := readDirectory(io.NewSectionReader(file, at+int64(len(head)), file.Size()))
			return tags
		}
	}
}
