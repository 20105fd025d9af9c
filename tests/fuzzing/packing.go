package fuzzing

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"io"
	"maps"
	"slices"
)

// The writers are reused, since a new one costs more than most parsers do.
var (
	gzipper = gzip.NewWriter(nil)
	zlibber = zlib.NewWriter(nil)
)

func compress(writer interface {
	io.WriteCloser
	Reset(io.Writer)
}, data []byte,
) []byte {
	var packed bytes.Buffer
	writer.Reset(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

// Gzip compresses data.
func Gzip(data []byte) []byte { return compress(gzipper, data) }

// Gunzip undoes Gzip, and leaves other data as it is.
func Gunzip(data []byte) []byte {
	if stream, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(stream)
	}
	return data
}

// Zip makes an archive of some files.
func Zip(files map[string][]byte, deflate bool) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: map[bool]uint16{true: zip.Deflate}[deflate]})
		_, _ = entry.Write(files[name])
	}
	_ = archive.Close()
	return packed.Bytes()
}

// Unzip undoes Zip. Other data has no files.
func Unzip(data []byte) map[string][]byte {
	files := map[string][]byte{}
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		for _, file := range archive.File {
			entry, _ := file.Open()
			files[file.Name], _ = io.ReadAll(entry)
		}
	}
	return files
}

const matMatrix, matCompressed = 14, 15

// CompressMAT compresses each variable of a little-endian MAT v5 file.
func CompressMAT(data []byte) []byte {
	return rewriteMAT(data, matMatrix, func(element []byte) []byte {
		packed := compress(zlibber, element)
		return append(binary.LittleEndian.AppendUint32([]byte{matCompressed, 0, 0, 0}, uint32(len(packed))), packed...)
	})
}

// ExpandMAT undoes CompressMAT.
func ExpandMAT(data []byte) []byte {
	return rewriteMAT(data, matCompressed, func(element []byte) []byte {
		stream, _ := zlib.NewReader(bytes.NewReader(element[8:]))
		plain, _ := io.ReadAll(stream)
		return plain
	})
}

// rewriteMAT changes the elements that follow the header, for as long as they are whole and of one kind.
func rewriteMAT(data []byte, kind uint32, change func(element []byte) []byte) []byte {
	start := min(len(data), 128)
	done, rest := slices.Clone(data[:start]), data[start:]
	for len(rest) >= 8 && binary.LittleEndian.Uint32(rest) == kind {
		end := 8 + int(binary.LittleEndian.Uint32(rest[4:]))
		if end > len(rest) {
			break
		}
		done, rest = append(done, change(rest[:end])...), rest[end:]
	}
	return append(done, rest...)
}
