package ridge

import (
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// fit is one variant's work on a block of units.
type fit struct {
	options
	brain   *brain
	targets *targets
	area    []int
	// count is the number of voxels that each unit uses.
	count int
	// dual means that the system of samples is solved, not that of voxels.
	dual bool
	// scoreMasks takes the sign off each voxel's scores, or all the bits if it does not vary.
	scoreMasks []uint32
	fitted     ports.LinearUnits
}

// problem is a regression for some consecutive units that use the same voxels.
type problem struct {
	first, units int
	voxels       []int
}

// sharingUnits is how many units that use all voxels are solved with one factorisation.
const sharingUnits = 256

// fewestInBatch keeps several cores busy, however large each design.
const fewestInBatch = 8

func newFit(b *brain, t *targets, variant sdk.Variant[options]) *fit {
	f := &fit{options: variant.Options, brain: b, targets: t, area: variant.Area, count: len(variant.Area)}
	if f.Voxels > 0 && f.Voxels < f.count {
		f.count, f.fitted.Voxels = f.Voxels, make([]int32, t.units*f.Voxels)
	}
	f.fitted.Weights, f.fitted.Biases = make([]float32, t.units*f.count), make([]float64, t.units)
	f.dual = f.prefersDual()
	return f
}

func (f *fit) selects() bool { return f.count < len(f.area) }

// prefersDual is for no more samples than voxels, where the voxels' system is singular but for the penalty.
// Picking that system from a shared Gram matrix is still cheaper, unless samples are far fewer, so it
// is taken if the penalty alone bounds its gain.
func (f *fit) prefersDual() bool {
	const farFewer = 5
	samples, spread := f.brain.Samples, 0.0
	if samples > f.count || !f.selects() || farFewer*samples <= f.count {
		return samples <= f.count
	}
	for _, voxel := range f.area {
		scale, _ := f.seen(voxel)
		spread = max(spread, float64(samples)*f.brain.variance[voxel]*scale*scale)
	}
	return math.Sqrt(float64(f.count))*(1+spread/f.Alpha) > mostGain
}

// designCount is the number of different sets of voxels.
func (f *fit) designCount() int {
	if f.selects() {
		return f.targets.units
	}
	return 1
}

func (f *fit) run(ctx context.Context) error {
	problems := f.problems()
	size := len(problems)
	if f.selects() && (f.dual || !f.brain.sharesGram) {
		size = max(fewestInBatch, uploadSize/(f.brain.Samples*f.count))
	}
	var doubtful []problem
	for batch := range slices.Chunk(problems, size) {
		left, err := f.solveOnDevice(ctx, batch)
		if err != nil {
			return err
		}
		doubtful = append(doubtful, left...)
	}
	if !f.selects() && len(doubtful) > 0 {
		doubtful = []problem{{0, f.targets.units, f.area}}
	}
	if err := f.solveExactly(ctx, doubtful); err != nil {
		return err
	}
	means := make([]float64, len(f.area))
	for i, voxel := range f.area {
		means[i] = f.brain.mean[voxel]
	}
	f.fitted.Centre(means)
	return nil
}

func (f *fit) problems() (problems []problem) {
	units := f.targets.units
	if !f.selects() {
		for first := 0; first < units; first += sharingUnits {
			problems = append(problems, problem{first, min(sharingUnits, units-first), f.area})
		}
		return problems
	}
	problems, f.scoreMasks = make([]problem, units), make([]uint32, len(f.area))
	for i, voxel := range f.area {
		if f.varies(voxel) {
			f.scoreMasks[i] = math.MaxInt32
		}
	}
	_ = f.brain.share(units, func(start, end int) error {
		c := &chooser{fit: f}
		for unit := start; unit < end; unit++ {
			places, _ := f.fitted.Unit(unit)
			c.choose(unit, places)
			problems[unit] = problem{unit, 1, make([]int, f.count)}
			for i, place := range places {
				problems[unit].voxels[i] = f.area[place]
			}
		}
		return nil
	})
	return problems
}

// meanWeight is c in the package's formula.
func (f *fit) meanWeight() float64 {
	n := float64(f.brain.Samples)
	return n * f.Alpha / (n + f.Alpha)
}

// seen returns the factor on a centred voxel, and its mean, as the regression sees them.
func (f *fit) seen(voxel int) (scale, mean float64) {
	if f.ZScore {
		return f.brain.scale[voxel], 0
	}
	return 1, f.brain.mean[voxel]
}

// level is t in the package's formula. The scale of a unit changes nothing, so it keeps its own.
func (f *fit) level(unit int) float64 {
	if f.ZScore {
		return f.targets.mean[unit] - f.targets.stimulusMean[unit]
	}
	return f.targets.mean[unit]
}

// setBias takes the miss t − m·w, and sets the unit's value at the voxels' means.
func (f *fit) setBias(unit int, miss float64) {
	f.fitted.Biases[unit] = f.targets.mean[unit] - miss*f.Alpha/(float64(f.brain.Samples)+f.Alpha)
}
