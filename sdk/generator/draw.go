package generator

import (
	"context"
	"fmt"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// BatchSize divides the job into the fewest batches of at most so many examples, with the least padding.
func BatchSize(job *sdk.GeneratorJob, most int) int {
	batches := (job.Count + most - 1) / most
	return (job.Count + batches - 1) / batches
}

// Draw delivers what draw makes of each batch in turn. The last is padded with copies of the last
// example. Draw calls advance after each of so many steps, which shows the progress. Batches
// that an earlier try has finished are skipped, and a warning of draw's counts the examples that it was given.
func Draw(ctx context.Context, job *sdk.GeneratorJob, batch, steps int, draw func(batch ports.Examples, advance func() error) ([]picture.Picture, error)) error {
	skipped := job.Finished / batch
	done, total := steps*skipped, steps*((job.Count+batch-1)/batch)
	if err := job.Host.Report(ctx, ports.GeneratorReport{Done: float64(done) / float64(total), Skipped: skipped * batch}); err != nil {
		return err
	}
	advance := func() error {
		done++
		return job.Host.Report(ctx, ports.GeneratorReport{Done: float64(done) / float64(total)})
	}
	defer func(host ports.GeneratorHost) { job.Host = host }(job.Host)
	job.Host = skipping{job.Host, skipped * batch, job.Count}
	for first := skipped * batch; first < job.Count; first += batch {
		indices := make([]int, batch)
		for i := range indices {
			indices[i] = min(first+i, job.Count-1)
		}
		examples, err := job.Host.Examples(ctx, ports.ExamplesRequest{Indices: indices})
		if err != nil {
			return err
		}
		pictures, err := draw(examples, advance)
		if err != nil {
			return err
		}
		if len(pictures) != batch {
			return fmt.Errorf("drew %d pictures for a batch of %d", len(pictures), batch)
		}
		if err := job.Host.Deliver(ctx, pictures[:min(batch, job.Count-first)]); err != nil {
			return err
		}
	}
	return nil
}

// skipping is the host as it is seen by a function that knows neither of the skipped examples nor of the padding.
type skipping struct {
	ports.GeneratorHost
	skipped, count int
}

func (s skipping) Report(ctx context.Context, report ports.GeneratorReport) error {
	if report.Warning != "" && report.Example >= 0 {
		if report.Example += s.skipped; report.Example >= s.count {
			return nil // it is about the padding
		}
	}
	return s.GeneratorHost.Report(ctx, report)
}

// NoiseKeys is graph.NoiseInput for one step. An example's keys do not depend on its place in the batch.
func NoiseKeys(seeds []uint64, step int) []float32 {
	keys := make([]float32, 2*len(seeds))
	for i, seed := range seeds {
		graph.NoiseKeys(keys[2*i:][:2], seed, uint64(step))
	}
	return keys
}
