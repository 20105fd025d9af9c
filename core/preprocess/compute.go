package preprocess

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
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
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), max(mostValues/(longest*voxels), 1)))
	for _, run := range p.kept {
		group.Go(func() error {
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
	return group.Wait()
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
