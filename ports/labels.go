package ports

import "crypto/sha256"

// LabelCache keeps teachers' labels from one run to the next. It is only ever a saving, so it has
// no errors: what it cannot read is absent, and what it cannot write is lost.
type LabelCache interface {
	// Open returns the labels stored for a source, and a function that stores more of them.
	Open(source LabelSource) (stored PackedLabels, store func(PackedLabels))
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

// PackedLabels holds labels in whatever form their user packs them.
type PackedLabels map[LabelKey][]byte
