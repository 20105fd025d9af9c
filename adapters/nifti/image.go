// Package nifti reads NIfTI-1 and NIfTI-2 images, compressed or not, a volume at a time.
package nifti

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/gzip"

	"github.com/percept-vision/percept/ports"
)

// bufferBytes is all that an open image holds of its file. Every type's size divides it.
const bufferBytes = 256 << 10

// Image is an open file, whose volumes are read in order.
type Image struct {
	Grid
	Volumes int
	// RepetitionTime is in seconds, and 0 if the header does not say.
	RepetitionTime float64

	file             *os.File
	in               io.Reader
	order            binary.ByteOrder
	kind             dataType
	slope, intercept float64
	buffer           []byte
	volumesRead      int
}

// Open reads the header. Every error of an image is bad input, and names the file.
func Open(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, ports.BadInput("cannot read an image: %w", err)
	}
	image := &Image{file: file, buffer: make([]byte, bufferBytes)}
	if err := image.start(); err != nil {
		file.Close()
		return nil, image.fault(err, "in its header")
	}
	return image, nil
}

// Close closes the file.
func (m *Image) Close() error { return m.file.Close() }

func (m *Image) start() (err error) {
	buffered := bufio.NewReaderSize(m.file, bufferBytes)
	m.in = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if m.in, err = gzip.NewReader(buffered); err != nil {
			return err
		}
	}
	h, err := readHeader(m.in)
	if err != nil {
		return err
	}
	if m.Size, m.Volumes, err = h.lengths(); err != nil {
		return err
	}
	if m.kind = dataTypes[h.number(h.datatype)]; m.kind.size == 0 {
		return fmt.Errorf("its data type has the code %v, but only whole and real numbers of up to 64 bits can be read", h.number(h.datatype))
	}
	m.order, m.Affine, m.RepetitionTime = h.order, h.affine(m.Size), h.repetitionTime()
	m.slope, m.intercept = h.scale()
	// Four bytes always follow the header, and some programs leave the offset at 0.
	offset := max(h.number(h.voxOffset), float64(len(h.bytes)+4))
	if !(offset <= math.MaxInt32) {
		return fmt.Errorf("its voxels start at byte %v", offset)
	}
	_, err = io.CopyN(io.Discard, m.in, int64(offset)-int64(len(h.bytes)))
	return err
}

func (m *Image) fault(err error, where string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ports.BadInput("%q is cut off %s: copy it again", m.file.Name(), where)
	}
	return ports.BadInput("cannot read the image %q: %w", m.file.Name(), err)
}

// next hands over the next volume in pieces, each with the voxels from first to before end.
func (m *Image) next(use func(first, end int, piece []byte)) (err error) {
	m.volumesRead++
	for first := 0; first < m.Voxels() && err == nil; first += bufferBytes / m.kind.size {
		end := min(first+bufferBytes/m.kind.size, m.Voxels())
		if _, err = io.ReadFull(m.in, m.buffer[:(end-first)*m.kind.size]); err == nil {
			use(first, end, m.buffer)
		}
	}
	if err == nil && m.volumesRead == m.Volumes {
		// Damage to a compressed file shows only in the checksum at its end.
		if _, err = io.CopyN(io.Discard, m.in, bufferBytes); errors.Is(err, io.EOF) {
			return nil
		}
	}
	if err != nil {
		return m.fault(err, fmt.Sprintf("in volume %d of %d", m.volumesRead, m.Volumes))
	}
	return nil
}

func (m *Image) value(piece []byte, index int) float64 {
	// The conversion keeps the product from fusing with the sum, which nibabel rounds apart.
	return float64(m.kind.decode(m.order, piece[index*m.kind.size:])*m.slope) + m.intercept
}

// Read gives the next volume's values at some voxels, which are in rising order. They must be finite.
func (m *Image) Read(voxels []int) ([]float64, error) {
	values := make([]float64, 0, len(voxels))
	if err := m.next(func(first, end int, piece []byte) {
		for len(values) < len(voxels) && voxels[len(values)] < end {
			values = append(values, m.value(piece, voxels[len(values)]-first))
		}
	}); err != nil {
		return nil, err
	}
	for i, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, ports.BadInput("%q has %v at voxel %v of volume %d (voxels count from 0, volumes from 1): take that voxel out of the mask",
				m.file.Name(), value, m.Indices(voxels[i]), m.volumesRead)
		}
	}
	return values, nil
}
