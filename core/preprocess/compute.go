package preprocess

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/percept-vision/percept/core/parallel"
)

// mostValues bounds the runs that are in memory together, to 2 GiB. One always is.
const mostValues = 256 << 20

// Compute reads the runs on all cores, and hands over each one's samples, [trials][voxels], with the
// number of the first. Runs come in any order, and one at a time.
func (p Plan) Compute(ctx context.Context, voxels int, take func(first int, samples []float64) error) error {
	longest := 0
	for _, run := range p.kept {
		longest = max(longest, run.Volumes+len(run.trials))
	}
	var taking sync.Mutex
	return parallel.AtMost(ctx, mostValues/(longest*voxels), len(p.kept), func(i int) error {
		run := p.kept[i]
		volumes, err := run.Read(ctx)
		if err != nil {
			return err
		}
		samples := run.samples(volumes[run.skipped:], p.clip)
		taking.Lock()
		defer taking.Unlock()
		return take(run.firstTrial, samples)
	})
}

func (r keptRun) samples(volumes [][]float64, deviations float64) []float64 {
	voxels := len(volumes[0])
	samples, course := make([]float64, len(r.trials)*voxels), make([]float64, len(volumes))
	for voxel := range voxels {
		for i, volume := range volumes {
			// Taking off the first value makes a constant voxel exactly 0, and not rounding noise that z-scoring would blow up.
			course[i] = volume[voxel] - volumes[0][voxel]
		}
		r.nuisance.remove(course)
		if deviations > 0 {
			clip(course, deviations)
		}
		for i, trial := range r.trials {
			samples[i*voxels+voxel] = floats.Sum(course[trial.first:trial.end]) / float64(trial.end-trial.first)
		}
	}
	return samples
}
