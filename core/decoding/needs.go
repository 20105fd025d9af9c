package decoding

import "github.com/percept-vision/percept/ports"

// BrainBytes is the memory in which a decoder holds the brain data, before it makes anything of it.
func BrainBytes(samples, voxels int) int64 { return 8 * int64(samples) * int64(voxels) }

// UnitBytes is the size of one unit's decoder. Its weights count only if the decoder has the usual
// option for their number.
func UnitBytes(variant ports.Variant) int64 {
	const bias, weight, voxelNumber = 8, 4, 4
	switch chosen, isKnown := variant.Options["voxels"].(int); {
	case !isKnown:
		return bias
	case chosen > 0 && chosen < len(variant.Area):
		return bias + (weight+voxelNumber)*int64(chosen)
	}
	return bias + weight*int64(len(variant.Area))
}
