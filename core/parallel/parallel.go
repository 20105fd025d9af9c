// Package parallel spreads independent jobs over the cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each does the jobs from 0 to count - 1 on all cores, starting them in order. It starts no more
// after a failure, and returns the error of the earliest job that failed, as one core would.
func Each(ctx context.Context, count int, do func(job int) error) error {
	return AtMost(ctx, count, count, do)
}

// AtMost is Each with a limit on the jobs that run at once.
func AtMost(ctx context.Context, limit, count int, do func(job int) error) error {
	var workers sync.WaitGroup
	var next atomic.Int64
	failures := make([]error, count)
	for range min(runtime.GOMAXPROCS(0), max(limit, 1), count) {
		workers.Go(func() {
			for job := int(next.Add(1) - 1); job < count && ctx.Err() == nil; job = int(next.Add(1) - 1) {
				if failures[job] = do(job); failures[job] != nil {
					next.Store(int64(count))
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}
