package train

import (
	"bytes"
	"compress/flate"
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// One request to a teacher ends at whichever of these it reaches first.
const (
	chunkPictures = 64
	chunkBytes    = 16 << 20
)

// Labels caches the edge labels of one teacher, with one set of options, at one size. It asks for
// a picture's label when that is first needed, and never again for a picture with the same pixels.
// Labels are mostly zeros, and are kept deflated. It is not safe for concurrent use.
type Labels struct {
	name     string
	teacher  ports.Teacher
	options  ports.Options
	size     int
	packed   map[fingerprint][]byte
	deflater *flate.Writer
	inflater io.Reader
	pixels   []uint8
}

type fingerprint [sha256.Size]byte

func fingerprintOf(p picture.Picture) fingerprint {
	hash := sha256.New()
	fmt.Fprintln(hash, p.Width, p.Height, p.Channels)
	hash.Write(p.Pixels)
	return fingerprint(hash.Sum(nil))
}

// NewLabels returns an empty cache for the named teacher.
func NewLabels(name string, teacher ports.Teacher, options ports.Options, size int) *Labels {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only for an unknown level
	return &Labels{
		name: name, teacher: teacher, options: options, size: size, packed: map[fingerprint][]byte{},
		deflater: deflater, inflater: flate.NewReader(nil), pixels: make([]uint8, size*size),
	}
}

// write gives each picture's label in [0, 1], mirrored where its draw says so.
func (l *Labels) write(ctx context.Context, values []float32, pictures []picture.Picture, draws []draw) error {
	keys := make([]fingerprint, len(pictures))
	var missing []picture.Picture
	var missingKeys []fingerprint
	weight := 0
	for i, p := range pictures {
		if keys[i] = fingerprintOf(p); l.packed[keys[i]] == nil {
			missing, missingKeys, weight = append(missing, p), append(missingKeys, keys[i]), weight+len(p.Pixels)
		}
		if len(missing) > 0 && (i == len(pictures)-1 || len(missing) == chunkPictures || weight >= chunkBytes) {
			if err := l.fetch(ctx, missing, missingKeys); err != nil {
				return err
			}
			missing, missingKeys, weight = nil, nil, 0
		}
	}
	unit := picture.Preparation{Size: l.size, Channels: 1, Mean: []float64{0}, Deviation: []float64{1}}
	for i, key := range keys {
		if err := l.inflater.(flate.Resetter).Reset(bytes.NewReader(l.packed[key]), nil); err != nil {
			return err
		}
		if _, err := io.ReadFull(l.inflater, l.pixels); err != nil {
			return err
		}
		unit.Write(values[i*unit.Len():], picture.Picture{Width: l.size, Height: l.size, Channels: 1, Pixels: l.pixels}, draws[i].flip)
	}
	return nil
}

func (l *Labels) fetch(ctx context.Context, pictures []picture.Picture, keys []fingerprint) error {
	labels, err := l.teacher.Label(ctx, ports.TeacherRequest{Options: l.options, Pictures: pictures, Size: l.size})
	if err != nil {
		return err
	}
	if len(labels) != len(pictures) {
		return fmt.Errorf("teacher %s gave %d labels for %d pictures", l.name, len(labels), len(pictures))
	}
	var packed bytes.Buffer
	for i, label := range labels {
		if label.Width != l.size || label.Height != l.size || len(label.Pixels) != len(l.pixels) {
			return fmt.Errorf("teacher %s gave a label that is not a grey picture of %d × %d", l.name, l.size, l.size)
		}
		packed.Reset()
		l.deflater.Reset(&packed)
		if _, err := l.deflater.Write(label.Pixels); err != nil {
			return err
		}
		if err := l.deflater.Close(); err != nil {
			return err
		}
		l.packed[keys[i]] = bytes.Clone(packed.Bytes())
	}
	return nil
}
