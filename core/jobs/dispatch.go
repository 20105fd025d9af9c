// Package jobs divides an experiment into jobs, and holds the rules that are the same for every
// executor: what is submitted, what is skipped, and what the report says of failures.
package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/percept-vision/percept/ports"
)

// Archive knows what a folder of results holds.
type Archive interface {
	Finished(job ports.Job) bool
	// Same refuses a config that would give other results than the earlier one.
	Same(earlier, later ports.FrozenConfig) error
}

// Dispatch submits the jobs that are neither finished nor under way, and counts them.
func Dispatch(ctx context.Context, executor ports.Executor, archive Archive, all []ports.Job) (int, error) {
	known, err := byName(ctx, executor)
	if err != nil {
		return 0, err
	}
	var missing []ports.Job
	var stale []string
	finished, submitted := map[string]bool{}, map[string]bool{}
	for _, job := range all {
		earlier := known[job.Name]
		overtaken := job.Gathers && len(missing) > 0 || slices.ContainsFunc(job.Needs, func(name string) bool { return submitted[name] })
		switch {
		case archive.Finished(job) && (!job.Gathers || !overtaken && len(finished) == len(all)-1):
			finished[job.Name] = true
			continue
		case earlier.State.IsUnderWay() && overtaken:
			// It does not wait for the jobs that are submitted now.
			stale = append(stale, job.Name)
		case earlier.State.IsUnderWay():
			if err := archive.Same(earlier.Config, job.Config); err != nil {
				return 0, fmt.Errorf("the job %s is %s with another config: %w", job.Name, earlier.State, err)
			}
			continue
		}
		job.Needs = slices.DeleteFunc(slices.Clone(job.Needs), func(name string) bool { return finished[name] })
		missing, submitted[job.Name] = append(missing, job), true
	}
	if err := executor.Cancel(ctx, stale); err != nil {
		return 0, err
	}
	return len(missing), executor.Submit(ctx, missing)
}

func byName(ctx context.Context, executor ports.Executor) (map[string]ports.JobStatus, error) {
	statuses, err := executor.Status(ctx)
	known := map[string]ports.JobStatus{}
	for _, status := range statuses {
		known[status.Name] = status
	}
	return known, err
}

func underWay(statuses []ports.JobStatus) (names []string) {
	for _, status := range statuses {
		if status.State.IsUnderWay() {
			names = append(names, status.Name)
		}
	}
	return names
}

// CancelAll stops every job that is under way.
func CancelAll(ctx context.Context, executor ports.Executor) error {
	statuses, err := executor.Status(ctx)
	if err != nil {
		return err
	}
	return executor.Cancel(ctx, underWay(statuses))
}

// The pause between two looks at a queue is a tenth of the time so far, within these bounds, since
// a scheduler serves many users.
const shortestPause, longestPause = 500 * time.Millisecond, time.Minute

// mostFailedLooks in a row lets a wait of days outlast a scheduler's restart.
const mostFailedLooks = 10

// Wait returns once no job is under way.
func Wait(ctx context.Context, executor ports.Executor, progress ports.Progress) error {
	statuses, err := executor.Status(ctx)
	if err != nil {
		return err
	}
	left, failures, started := len(underWay(statuses)), 0, time.Now()
	task := ports.Counting(progress, "jobs").Start("Waiting", left)
	defer task.End()
	for left > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(time.Since(started)/10, shortestPause), longestPause)):
		}
		if statuses, err = executor.Status(ctx); err != nil {
			if failures++; failures == mostFailedLooks {
				return err
			}
			continue
		}
		failures = 0
		now := len(underWay(statuses))
		if now < left {
			task.Advance(left - now)
		}
		left = now
	}
	return nil
}

// Unfinished is an error unless every job has finished.
func Unfinished(statuses []ports.JobStatus) error {
	left := slices.DeleteFunc(slices.Clone(statuses), func(s ports.JobStatus) bool { return s.State == ports.JobFinished })
	if len(left) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d jobs did not finish", len(left), len(statuses))
}
