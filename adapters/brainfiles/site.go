package brainfiles

import (
	"slices"

	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

const positionsOption = "positions"

// positionKeys are bdpy's.
var positionKeys = [3]string{"voxel_x", "voxel_y", "voxel_z"}

var _ ports.Locator = (*table)(nil)

func (t *table) Locate(columns []int) (site ports.Site, err error) {
	regions, err := t.regions()
	if err != nil {
		return site, err
	}
	voxels := regions[voxelKey]
	if voxels == nil {
		voxels = lists.Sequence(t.width())
	}
	site.Among = len(voxels)
	for _, column := range columns {
		place, _ := slices.BinarySearch(voxels, column)
		site.Places = append(site.Places, place)
	}
	if t.coordinate != nil {
		site.Positions, err = t.positions(columns)
	}
	return site, err
}

// positions is nil unless every column has all three coordinates.
func (t *table) positions(columns []int) ([][3]float32, error) {
	positions := make([][3]float32, len(columns))
	for axis := range positionKeys {
		values, err := t.coordinate(axis)
		if values == nil || err != nil {
			return nil, err
		}
		for i, column := range columns {
			if positions[i][axis] = float32(values[column]); firstNotFinite(positions[i][:]) >= 0 {
				return nil, nil
			}
		}
	}
	return positions, nil
}
