package decoding

import (
	"math"

	"github.com/percept-vision/percept/ports"
)

// nearEnough is far below a voxel's size in millimetres, and far above the rounding of its position.
const nearEnough = 0.1

// Locate gives the zero Site if the brain cannot say.
func Locate(brain ports.Brain, area []int) (ports.Site, error) {
	if locator, ok := brain.(ports.Locator); ok {
		return locator.Locate(area)
	}
	return ports.Site{}, nil
}

// SameVoxels refuses an area that has as many voxels as the first, but others or in another order.
// Without positions, a file that holds the area alone says nothing of which they are.
func SameVoxels(first, this ports.Site) error {
	if len(first.Positions) > 0 && len(this.Positions) > 0 {
		for voxel, position := range this.Positions {
			for axis, value := range position {
				if math.Abs(float64(value-first.Positions[voxel][axis])) > nearEnough {
					return ports.BadInput(`voxel %d of the area lies at %v here, and at %v there. If they do correspond, add ",positions=" to the brain data's name`,
						voxel+1, position, first.Positions[voxel])
				}
			}
		}
		return nil
	}
	if len(first.Places) == first.Among || len(this.Places) == this.Among {
		return nil
	}
	for voxel, place := range first.Places {
		if this.Places[voxel] != place {
			return ports.BadInput("voxel %d of the area is number %d of the file's %d here, and number %d of %d there", voxel+1, this.Places[voxel]+1, this.Among, place+1, first.Among)
		}
	}
	return nil
}
