package datasets

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// maxIDXBytes is the most that one IDX file may hold, once unzipped.
const maxIDXBytes = 1 << 30

// trustedIDXBytes is the most that is allocated on a header's word alone.
const trustedIDXBytes = 64 << 20

// content is what an IDX file holds, with its number of axes.
type content struct {
	name string
	axes int
}

var (
	images = content{"images", 3}
	labels = content{"labels", 1}
)

// idxFile is an array of bytes in MNIST's format.
type idxFile struct {
	path   string
	shape  []int
	values []uint8
	// digest is the SHA-256 of the unzipped file, which is the same however it was packed.
	digest string
}

func readIDX(path string, kind content) (idxFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return idxFile{}, ports.BadInput("cannot read the %s: %w", kind.name, err)
	}
	defer file.Close()
	parsed, err := parseIDX(file, kind)
	if err != nil {
		return idxFile{}, ports.BadInput("%q: %w", path, err)
	}
	parsed.path = path
	return parsed, nil
}

func parseIDX(stream io.Reader, kind content) (parsed idxFile, err error) {
	defer func() {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the file is cut off")
		}
	}()
	if stream, err = unzipped(stream); err != nil {
		return idxFile{}, err
	}
	hash := sha256.New()
	stream = io.TeeReader(stream, hash)
	shape, size, err := parseIDXHeader(stream, kind)
	if err != nil {
		return idxFile{}, err
	}
	// Asking for one byte more finds surplus data, and has gzip check its checksum.
	values := bytes.NewBuffer(make([]byte, 0, min(size, trustedIDXBytes)+bytes.MinRead))
	read, err := values.ReadFrom(io.LimitReader(stream, size+1))
	switch {
	case err != nil:
		return idxFile{}, err
	case read < size:
		return idxFile{}, fmt.Errorf("the file is cut off: it holds %d of its %d %s", read/(size/int64(shape[0])), shape[0], kind.name)
	case read > size:
		return idxFile{}, fmt.Errorf("the file holds more than the %d %s that its header counts", shape[0], kind.name)
	}
	return idxFile{shape: shape, values: values.Bytes(), digest: hex.EncodeToString(hash.Sum(nil))}, nil
}

// unzipped goes by the content, because browsers unzip these files and keep their names.
func unzipped(stream io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(stream)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

func parseIDXHeader(stream io.Reader, kind content) (shape []int, size int64, err error) {
	const unsignedBytes = 0x800
	var magic uint32
	if err := binary.Read(stream, binary.BigEndian, &magic); err != nil {
		return nil, 0, err
	}
	if want := uint32(unsignedBytes + kind.axes); magic != want {
		return nil, 0, fmt.Errorf("not an IDX file of 8-bit %s: it starts with %08x, not %08x", kind.name, magic, want)
	}
	lengths := make([]uint32, kind.axes)
	if err := binary.Read(stream, binary.BigEndian, lengths); err != nil {
		return nil, 0, err
	}
	size = 1
	for _, length := range lengths {
		if size *= int64(length); size == 0 || size > maxIDXBytes {
			return nil, 0, fmt.Errorf("its header gives the shape %v, and the limit is 1 byte to %d GiB", lengths, maxIDXBytes>>30)
		}
		shape = append(shape, int(length))
	}
	return shape, size, nil
}

// idxPair is the two files of one split.
type idxPair struct{ images, labels idxFile }

func (p idxPair) digests() [2]string { return [2]string{p.images.digest, p.labels.digest} }

// set pairs pictures with labels. Without classes, each label's number is its name.
func (p idxPair) set(classes []string) (*set, error) {
	count, height, width := p.images.shape[0], p.images.shape[1], p.images.shape[2]
	if count != len(p.labels.values) {
		return nil, ports.BadInput("%q holds %d images, but %q holds %d labels", p.images.path, count, p.labels.path, len(p.labels.values))
	}
	s := &set{origin: p.labels.path, classes: slices.Clone(classes), labels: make([]int32, count), name: strconv.Itoa}
	for i, label := range p.labels.values {
		s.labels[i] = int32(label)
		for len(s.classes) <= int(label) {
			s.classes = append(s.classes, strconv.Itoa(len(s.classes)))
		}
	}
	pixels, area := p.images.values, width*height
	s.load = func(index int) (picture.Picture, error) {
		return picture.Picture{Width: width, Height: height, Channels: 1, Pixels: pixels[index*area:][:area:area]}, nil
	}
	return s, nil
}
