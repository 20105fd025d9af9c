package ports

import "github.com/percept-vision/percept/core/picture"

// Dataset is a list of labelled pictures. It is safe for concurrent use.
type Dataset interface {
	Len() int
	Classes() []string
	// Label is an index into Classes.
	Label(index int) int
	// Name tells a picture from the set's others, and is the same in every subset: its path from its
	// split's folder or as a list file gives it, with forward slashes, or its index in an IDX file.
	Name(index int) string
	// Picture's pixels may be shared, and must not be changed.
	Picture(index int) (picture.Picture, error)
}
