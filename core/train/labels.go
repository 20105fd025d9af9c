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
	deflated bytes.Reader
	keys     []fingerprint
}

type fingerprint struct {
	width, height int
	pixels        [sha256.Size]byte
}

func fingerprintOf(p picture.Picture) fingerprint {
	return fingerprint{p.Width, p.Height, sha256.Sum256(p.Pixels)}
}

// NewLabels returns an empty cache for the named teacher.
func NewLabels(name string, teacher ports.Teacher, options ports.Options, size int) *Labels {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only for an unknown level
	return &Labels{
		name: name, teacher: teacher, options: options, size: size, packed: map[fingerprint][]byte{},
		deflater: deflater, inflater: flate.NewReader(nil),
	}
}

// write fills a stack with the pictures' labels.
func (l *Labels) write(ctx context.Context, stack *picture.Stack, pictures []picture.Picture) error {
	l.keys = resized(l.keys, len(pictures))
	var missing []picture.Picture
	var missingKeys []fingerprint
	weight := 0
	for i, p := range pictures {
		if l.keys[i] = fingerprintOf(p); l.packed[l.keys[i]] == nil {
			missing, missingKeys, weight = append(missing, p), append(missingKeys, l.keys[i]), weight+len(p.Pixels)
		}
		if len(missing) > 0 && (i == len(pictures)-1 || len(missing) == chunkPictures || weight >= chunkBytes) {
			if err := l.fetch(ctx, missing, missingKeys); err != nil {
				return err
			}
			missing, missingKeys, weight = nil, nil, 0
		}
	}
	area := l.size * l.size
	stack.Reset(l.size, l.size, 1)
	stack.Pixels = resized(stack.Pixels, len(pictures)*area)
	for i, key := range l.keys {
		l.deflated.Reset(l.packed[key])
		if err := l.inflater.(flate.Resetter).Reset(&l.deflated, nil); err != nil {
			return err
		}
		if _, err := io.ReadFull(l.inflater, stack.Pixels[i*area:][:area]); err != nil {
			return err
		}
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
		if label.Width != l.size || label.Height != l.size || len(label.Pixels) != l.size*l.size {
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
