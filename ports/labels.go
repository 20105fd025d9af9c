package ports

import (
	"crypto/sha256"
	"maps"
)

// LabelCache keeps teachers' labels from one run to the next. It is only ever a saving, so it has
// no errors: what it cannot read is absent, and what it cannot write is lost.
type LabelCache interface {
	// Open returns the labels stored for a source.
	Open(source LabelSource) LabelStore
	// Scratch returns an empty store, of which nothing outlasts its closing.
	Scratch() LabelStore
}

// LabelStore holds packed labels. It is not safe for concurrent use.
type LabelStore interface {
	// Label is nil if there is none.
	Label(key LabelKey) []byte
	Add(labels PackedLabels)
	Close()
}

// LabelSource is all that decides a label, apart from its picture.
type LabelSource struct {
	Teacher Manifest
	Options Options
	Size    int
	// Device counts if the teacher computes on it.
	Device Device
	// Data names the data set, so that a run loads no other's labels.
	Data string
}

// LabelKey is a digest of a picture and its name.
type LabelKey [sha256.Size]byte

// PackedLabels holds labels in whatever form their user packs them. It is a LabelStore in memory.
type PackedLabels map[LabelKey][]byte

// Label implements LabelStore.
func (p PackedLabels) Label(key LabelKey) []byte { return p[key] }

// Add implements LabelStore.
func (p PackedLabels) Add(labels PackedLabels) { maps.Copy(p, labels) }

// Close implements LabelStore.
func (PackedLabels) Close() {}
