package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

// withChecksums mends those of a PNG file's chunks.
func withChecksums(file []byte) []byte {
	file = slices.Clone(file)
	for rest, isPNG := bytes.CutPrefix(file, []byte(pngSignature)); isPNG && len(rest) >= 12; {
		end := 8 + int(binary.BigEndian.Uint32(rest))
		if end+crc32.Size > len(rest) {
			break
		}
		binary.BigEndian.PutUint32(rest[end:], crc32.ChecksumIEEE(rest[4:end]))
		rest = rest[end+crc32.Size:]
	}
	return file
}

// FuzzPicture demands that a picture has the size that its header gave, since the limit is set on that.
func FuzzPicture(f *testing.F) {
	for _, file := range fuzzing.Files(f, "testdata/*") {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		source := io.NewSectionReader(bytes.NewReader(withChecksums(file)), 0, int64(len(file)))
		header, _, err := image.DecodeConfig(io.NewSectionReader(source, 0, source.Size()))
		if tags, _ := readDirectory(source); err != nil {
			header.Width, header.Height = int(tags.first(tagWidth)), int(tags.first(tagWidth+1))
		}
		pixels := header.Width * header.Height
		if pixels > 1<<20 && pixels <= MaxPixels {
			t.Skip("it is within the limit, and slow")
		}
		fuzzing.Frugal(t, 128)
		p, refusal := decode(source)
		if refusal == nil && (err == nil && p.Width*p.Height != pixels || len(p.Pixels) == 0 || len(p.Pixels) != p.Width*p.Height*p.Channels) {
			t.Fatalf("%d × %d × %d with %d values, under a header of %d × %d", p.Width, p.Height, p.Channels, len(p.Pixels), header.Width, header.Height)
		}
	})
}
