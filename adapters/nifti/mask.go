package nifti

import (
	"math"
	"slices"

	"github.com/percept-vision/percept/ports"
)

// ReadMask lists the voxels that have one of some values, in rising order. Without values, the image
// must have one value beside 0 and NaN: all of an atlas, or of a map of probabilities, is seldom what is meant.
func ReadMask(path string, values []int) (Grid, []int, error) {
	image, err := Open(path)
	if err != nil {
		return Grid{}, nil, err
	}
	defer image.Close()
	if image.Volumes != 1 {
		return Grid{}, nil, ports.BadInput("the mask %q has %d volumes, not one", path, image.Volumes)
	}
	var voxels []int
	low, high := math.Inf(1), math.Inf(-1)
	err = image.next(func(first, end int, piece []byte) {
		for voxel := first; voxel < end; voxel++ {
			value := unscaled(image.value(piece, voxel-first))
			if value != 0 && !math.IsNaN(value) && (len(values) == 0 || slices.ContainsFunc(values, func(wanted int) bool { return float64(wanted) == value })) {
				voxels, low, high = append(voxels, voxel), min(low, value), max(high, value)
			}
		}
	})
	switch {
	case err != nil:
		return Grid{}, nil, err
	case len(voxels) == 0 && len(values) > 0:
		return Grid{}, nil, ports.BadInput("the mask %q has no voxel with a value among %v", path, values)
	case len(voxels) == 0:
		return Grid{}, nil, ports.BadInput("the mask %q is empty", path)
	case len(values) == 0 && low != high:
		return Grid{}, nil, ports.BadInput("the mask %q has several values, from %.6g to %.6g: for an atlas, write {file: ..., values: [...]}; threshold anything else", path, low, high)
	}
	return image.Grid, voxels, nil
}

// unscaled restores the whole numbers of a mask that was stored as scaled integers.
func unscaled(value float64) float64 {
	if whole := math.Round(value); math.Abs(value-whole) < 1e-2 {
		return whole
	}
	return value
}
