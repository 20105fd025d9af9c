package ports

import (
	"context"

	"github.com/percept-vision/percept/core/picture"
)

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

// StimulusFolders opens the folders from which gratings come.
type StimulusFolders interface {
	// Masks finds the mask of each picture by its name. It returns the masks, under the pictures'
	// names and labels, and the indices of the pictures that have one.
	Masks(ctx context.Context, folder string, data Dataset) (masks Dataset, indices []int, err error)
	// Gratings opens ready-made gratings, with their labels matched to a model's classes.
	Gratings(ctx context.Context, folder string, classes []string) (StoredGratings, error)
}

// StoredGratings holds the same pictures in each of some conditions, by the condition's name.
type StoredGratings struct {
	Conditions map[string]Dataset
	// Offset is how far their lines were moved when they were exported.
	Offset float64
	// Warnings are those that the export gave.
	Warnings []string
	// Exported names the conditions that an export wrote, if the folder is one.
	Exported []string
}
