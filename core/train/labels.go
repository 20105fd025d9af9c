package train

import (
	"bytes"
	"compress/flate"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// One request to a teacher ends at whichever of these it reaches first.
const (
	chunkPictures = 64
	chunkBytes    = 16 << 20
)

// Labels caches the edge labels of one teacher, with one set of options, at one size. It asks for
// a picture's label when that is first needed, and never again for the same name and pixels.
// Labels are mostly zeros, and are kept deflated. It is not safe for concurrent use.
type Labels struct {
	name    string
	teacher ports.Teacher
	// request has the pictures that are waiting, and waiting their keys.
	request      ports.TeacherRequest
	waiting      []ports.LabelKey
	waitingBytes int
	store        ports.LabelStore
	// packed has the labels of one batch.
	packed   ports.PackedLabels
	deflater *flate.Writer
	inflater io.Reader
	deflated bytes.Reader
	keys     []ports.LabelKey
}

var jobs atomic.Uint64

// NewLabels returns an empty cache for the named teacher.
func NewLabels(name string, teacher ports.Teacher, options ports.Options, size int) *Labels {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only for an unknown level
	return &Labels{
		name: name, teacher: teacher, request: ports.TeacherRequest{Options: options, Size: size, Job: jobs.Add(1)},
		packed: ports.PackedLabels{}, store: ports.PackedLabels{}, deflater: deflater, inflater: flate.NewReader(nil),
	}
}

// KeepIn takes over a store, in place of memory. It may hold the labels of earlier runs.
func (l *Labels) KeepIn(store ports.LabelStore) { l.store = store }

// Close closes the store. There may be no Labels.
func (l *Labels) Close() {
	if l != nil {
		l.store.Close()
	}
}

// Fetch asks for the labels of a whole data set now.
func (l *Labels) Fetch(ctx context.Context, data ports.Dataset, advance func(int)) error {
	for index := range data.Len() {
		p, err := data.Picture(index)
		if err != nil {
			return err
		}
		if _, err := l.order(ctx, p, data.Name(index)); err != nil {
			return err
		}
		clear(l.packed)
		advance(1)
	}
	return l.flush(ctx)
}

// write fills a stack with the labels of pictures, whose names it asks for by position.
func (l *Labels) write(ctx context.Context, stack *picture.Stack, pictures []picture.Picture, name func(int) string) (err error) {
	l.keys = resized(l.keys, len(pictures))
	clear(l.packed)
	for i, p := range pictures {
		if l.keys[i], err = l.order(ctx, p, name(i)); err != nil {
			return err
		}
	}
	if err := l.flush(ctx); err != nil {
		return err
	}
	size := l.request.Size
	stack.Reset(size, size, 1)
	stack.Pixels = resized(stack.Pixels, len(pictures)*size*size)
	for i, key := range l.keys {
		if err := l.unpack(key, stack.Pixels[i*size*size:][:size*size]); err != nil {
			return err
		}
	}
	return nil
}

func (l *Labels) unpack(key ports.LabelKey, into []uint8) error {
	l.deflated.Reset(l.packed[key])
	if err := l.inflater.(flate.Resetter).Reset(&l.deflated, nil); err != nil {
		return err
	}
	_, err := io.ReadFull(l.inflater, into)
	return err
}

// order makes sure that a picture's label is there after the next flush.
func (l *Labels) order(ctx context.Context, p picture.Picture, name string) (key ports.LabelKey, err error) {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %d %d ", name, p.Width, p.Height)
	sum.Write(p.Pixels)
	key = ports.LabelKey(sum.Sum(nil))
	if l.packed[key] = l.store.Label(key); l.packed[key] != nil {
		return key, nil
	}
	l.request.Pictures, l.request.Names = append(l.request.Pictures, p), append(l.request.Names, name)
	l.waiting, l.waitingBytes = append(l.waiting, key), l.waitingBytes+len(p.Pixels)
	if len(l.waiting) == chunkPictures || l.waitingBytes >= chunkBytes {
		err = l.flush(ctx)
	}
	return key, err
}

func (l *Labels) flush(ctx context.Context) error {
	request, keys := l.request, l.waiting
	if len(keys) == 0 {
		return nil
	}
	l.request.Pictures, l.request.Names, l.waiting, l.waitingBytes = nil, nil, nil, 0
	labels, err := l.teacher.Label(ctx, request)
	if err != nil {
		return err
	}
	if len(labels) != len(keys) {
		return fmt.Errorf("teacher %s gave %d labels for %d pictures", l.name, len(labels), len(keys))
	}
	fresh := ports.PackedLabels{}
	var packed bytes.Buffer
	for i, label := range labels {
		if size := request.Size; label.Width != size || label.Height != size || len(label.Pixels) != size*size {
			return fmt.Errorf("teacher %s gave a label that is not a grey picture of %d × %d", l.name, size, size)
		}
		packed.Reset()
		l.deflater.Reset(&packed)
		if _, err := l.deflater.Write(label.Pixels); err != nil {
			return err
		}
		if err := l.deflater.Close(); err != nil {
			return err
		}
		fresh[keys[i]] = bytes.Clone(packed.Bytes())
	}
	l.packed.Add(fresh)
	l.store.Add(fresh)
	return nil
}
