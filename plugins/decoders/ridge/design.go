package ridge

import "math"

// A reflection moves all of a centred column into its last n−1 rows, and keeps inner products. The
// first row is then free to hold √c·m, or √c·t for a unit, which makes a plain ridge regression of
// the package's formula.

// reflection is the multiple of the first sample that the reflection takes from the others.
func (b *brain) reflection() float64 { return 1 / (math.Sqrt(float64(b.Samples)) + 1) }

// fillDesign sets the rows after the first of [samples, voxels], with a factor on each voxel.
func fillDesign[T float32 | float64](b *brain, design []T, voxels []int, scales []float64) {
	shifts := make([]float64, len(voxels))
	for j, voxel := range voxels {
		shifts[j] = b.Brain[voxel] * b.reflection()
	}
	for sample := 1; sample < b.Samples; sample++ {
		from, to, scales := b.row(sample), design[sample*len(voxels):][:len(voxels)], scales[:len(voxels)]
		for j, voxel := range voxels {
			to[j] = T((from[voxel] - shifts[j]) * scales[j])
		}
	}
}

// plainDesign fills the design of the plain regression.
func plainDesign[T float32 | float64](f *fit, design []T, voxels []int) {
	scales, weight := make([]float64, len(voxels)), math.Sqrt(f.meanWeight())
	for j, voxel := range voxels {
		scale, mean := f.seen(voxel)
		scales[j], design[j] = scale, T(weight*mean)
	}
	fillDesign(f.brain, design, voxels, scales)
}

// plainTarget fills a unit's side of the plain regression.
func plainTarget[T float32 | float64](f *fit, target []T, unit int) {
	shift := f.targets.at(f.brain.Stimuli[0], unit) * f.brain.reflection()
	for sample, stimulus := range f.brain.Stimuli {
		target[sample] = T(f.targets.at(stimulus, unit) - shift)
	}
	target[0] = T(math.Sqrt(f.meanWeight()) * f.level(unit))
}

// setPlain takes a unit's solution of the plain regression, and the residual of its first row.
func setPlain[T float32 | float64](f *fit, unit int, voxels []int, solution []T, residual float64) {
	_, weights := f.fitted.Unit(unit)
	for j, voxel := range voxels {
		scale, _ := f.seen(voxel)
		weights[j] = float32(float64(solution[j]) * scale)
	}
	f.setBias(unit, residual/math.Sqrt(f.meanWeight()))
}
