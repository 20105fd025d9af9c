package arrayfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/percept-vision/percept/ports"
)

const (
	npyMagic = "\x93NUMPY"
	// longestNPYHeader is six times what NumPy reads by default.
	longestNPYHeader = 1 << 16
)

var (
	npyType  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)([A-Za-z])(\d{0,7})[^'"]*['"]|\[)`)
	npyOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\dL,\s]*)\)`)
)

func (f *File) readNPY(where string, data span) (*Variable, error) {
	header, data, err := splitNPY(where, data)
	if err != nil {
		return nil, err
	}
	dtype, order, lengths := npyType.FindStringSubmatch(header), npyOrder.FindStringSubmatch(header), npyShape.FindStringSubmatch(header)
	if dtype == nil || order == nil || lengths == nil {
		return nil, damaged(where, "its header lacks a type, an order or a shape")
	}
	var shape []int
	for _, digits := range strings.FieldsFunc(lengths[1], func(r rune) bool { return r < '0' || r > '9' }) {
		length, _ := strconv.Atoi(digits) // Too many digits give the largest int, which is refused below.
		shape = append(shape, length)
	}
	size, _ := strconv.Atoi(dtype[3])
	kind, bigEndian, columnMajor := dtype[2], dtype[1] == ">", order[1] == "True"
	switch {
	case kind == "O":
		return unreadable(where, "it holds Python objects, which are never unpickled: save it as numbers, or as text with .astype(str)"), nil
	case kind == "U" || kind == "S":
		return f.npyTexts(where, shape, size, kind == "U", bigEndian, columnMajor, data)
	case kind == "b" && size == 1:
		return f.numbers(where, shape, element{'u', 1, false}, columnMajor, data)
	case (kind == "i" || kind == "u" || kind == "f" && size > 1) && slices.Contains([]int{1, 2, 4, 8}, size):
		return f.numbers(where, shape, element{kind[0], size, bigEndian}, columnMajor, data)
	}
	return unreadable(where, whyNoOtherTypes), nil
}

func splitNPY(where string, data span) (header string, values span, err error) {
	start, err := data.read(where, 12)
	if err != nil {
		return "", span{}, err
	}
	if !bytes.HasPrefix(start, []byte(npyMagic)) {
		return "", span{}, damaged(where, "it does not start as an .npy array does")
	}
	offset, length := int64(12), int64(binary.LittleEndian.Uint32(start[8:]))
	if start[6] == 1 {
		offset, length = 10, length&0xffff
	}
	if length > longestNPYHeader {
		return "", span{}, damaged(where, "its header claims "+strconv.FormatInt(length, 10)+" bytes")
	}
	text, err := data.from(offset).read(where, length)
	return string(text), data.from(offset + length), err
}

func (f *File) npyTexts(where string, shape []int, length int, wide, bigEndian, columnMajor bool, data span) (*Variable, error) {
	count, err := countValues(where, shape)
	if err != nil {
		return nil, err
	}
	letter := element{'u', 1, bigEndian}
	if wide {
		letter.size = 4
	}
	letters, err := f.numbers(where, []int{int(count), length}, letter, false, data)
	if err != nil {
		return nil, err
	}
	v := &Variable{Where: where, Kind: Text, Shape: shape, texts: func() ([]string, error) { return rowTexts(letters, int(count), "\x00") }}
	if columnMajor && !v.IsVector() {
		return unreadable(where, "it is a table of text in Fortran order"), nil
	}
	return v, nil
}

func (f *File) readNPZ() (*Variable, error) {
	archive, err := zip.NewReader(f.disk, f.size)
	if err != nil {
		return nil, ports.BadInput("%s is cut off or damaged: %w", f.path, err)
	}
	archive.RegisterDecompressor(zip.Deflate, func(stored io.Reader) io.ReadCloser { return flate.NewReader(buffered(stored, f.size)) })
	entries := map[string]*zip.File{}
	var names []string
	for _, entry := range archive.File {
		if name, found := strings.CutSuffix(entry.Name, ".npy"); found {
			entries[name], names = entry, append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, ports.BadInput("%s is a zip archive with no .npy arrays in it", f.path)
	}
	return record(f.path, names, func(name string) (*Variable, error) {
		entry, where := entries[name], f.member(f.path, name)
		// Uncompressed entries are copied too, which tests their checksums.
		data, err := f.inflated(where, int64(min(entry.CompressedSize64, uint64(f.size))),
			func() (io.Reader, error) { return entry.Open() }, func([]byte) int64 { return int64(entry.UncompressedSize64) })
		if err != nil {
			return nil, err
		}
		return f.readNPY(where, data)
	}), nil
}
