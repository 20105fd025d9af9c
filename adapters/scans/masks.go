package scans

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/nifti"
	"github.com/percept-vision/percept/ports"
)

// Area is the voxels that are read.
type Area struct {
	nifti.Grid
	// Voxels are in rising order, which is bdpy's too.
	Voxels  []int
	Regions []Region
	// origin is the file that gave the grid.
	origin string
}

// Region is a named part of an area.
type Region struct {
	// Name starts with ROI_, as in BData files.
	Name string
	// Columns are indices into the area's voxels.
	Columns []int
}

const regionPrefix = "ROI_"

// area is the mask, or without one all the regions together.
func (d *description) area() (a Area, err error) {
	if d.Mask != nil {
		if a.Voxels, err = a.read(d, *d.Mask); err != nil {
			return a, err
		}
	}
	names := slices.Sorted(maps.Keys(d.ROIs))
	members := make([][]int, len(names))
	for i, name := range names {
		if members[i], err = a.read(d, d.ROIs[name]); err != nil {
			return a, fmt.Errorf("the ROI %s: %w", name, err)
		}
	}
	if d.Mask == nil {
		a.Voxels = slices.Compact(slices.Sorted(slices.Values(slices.Concat(members...))))
	}
	for i, name := range names {
		region := Region{Name: regionPrefix + strings.TrimPrefix(name, regionPrefix)}
		for _, voxel := range members[i] {
			if column, inside := slices.BinarySearch(a.Voxels, voxel); inside {
				region.Columns = append(region.Columns, column)
			}
		}
		if len(region.Columns) == 0 {
			return a, ports.BadInput("the ROI %s has no voxel inside the mask %q", name, a.origin)
		}
		if slices.ContainsFunc(a.Regions, func(other Region) bool { return other.Name == region.Name }) {
			return a, ports.BadInput("two ROIs would both be %s", region.Name)
		}
		a.Regions = append(a.Regions, region)
	}
	return a, nil
}

// read takes the area's grid from its first mask, and holds the others to it.
func (a *Area) read(d *description, m mask) ([]int, error) {
	file := d.path(m.File)
	grid, voxels, err := nifti.ReadMask(file, m.Values)
	if err != nil {
		return nil, err
	}
	if a.origin == "" {
		a.Grid, a.origin = grid, file
	}
	return voxels, a.check(grid, file)
}

func (a *Area) check(grid nifti.Grid, file string) error {
	if err := a.Differs(grid); err != nil {
		return ports.BadInput("the mask %q and %q are on different grids: %w. Resample the masks to the runs, by nearest neighbour", a.origin, file, err)
	}
	return nil
}
