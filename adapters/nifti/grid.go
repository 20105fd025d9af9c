package nifti

import (
	"fmt"
	"math"
)

// Grid says where an image's voxels are. They are numbered as they are stored, with the first axis changing fastest.
type Grid struct {
	Size [3]int
	// Affine takes a voxel's indices, followed by 1, to millimetres.
	Affine [3][4]float64
}

// Voxels counts those of one volume.
func (g Grid) Voxels() int { return g.Size[0] * g.Size[1] * g.Size[2] }

// Indices are a voxel's place along each axis, from 0.
func (g Grid) Indices(voxel int) [3]int {
	return [3]int{voxel % g.Size[0], voxel / g.Size[0] % g.Size[1], voxel / (g.Size[0] * g.Size[1])}
}

// Position is a voxel's centre in millimetres.
func (g Grid) Position(voxel int) (position [3]float64) {
	at := g.Indices(voxel)
	for axis, row := range g.Affine {
		position[axis] = row[0]*float64(at[0]) + row[1]*float64(at[1]) + row[2]*float64(at[2]) + row[3]
	}
	return position
}

// Differs says how the voxels of another grid are not the same places. It allows for the rounding of headers.
func (g Grid) Differs(other Grid) error {
	if g.Size != other.Size {
		return fmt.Errorf("one has %v voxels and the other %v", g.Size, other.Size)
	}
	const mostOfAVoxel = 0.02
	side := math.Inf(1)
	for axis := range 3 {
		side = min(side, math.Hypot(math.Hypot(g.Affine[0][axis], g.Affine[1][axis]), g.Affine[2][axis]))
	}
	for axis, row := range g.Affine {
		apart := math.Abs(row[3] - other.Affine[axis][3])
		for i, length := range g.Size {
			apart += math.Abs(row[i]-other.Affine[axis][i]) * float64(length)
		}
		if !(apart <= mostOfAVoxel*side) {
			return fmt.Errorf("one has the affine %.5g and the other %.5g", g.Affine, other.Affine)
		}
	}
	return nil
}
