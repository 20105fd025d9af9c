// Package localjobs runs jobs in this process, one after another.
package localjobs

import (
	"context"
	"errors"

	"github.com/percept-vision/percept/core/jobs"
	"github.com/percept-vision/percept/ports"
)

// Executor implements ports.Executor.
type Executor struct {
	Worker jobs.Worker
	// Announce is told of each run as it starts, and Warn of each that does not finish.
	Announce func(number, total int, name string)
	Warn     func(sentence string)

	statuses []ports.JobStatus
}

// Submit returns when the jobs have ended, with the errors of those that failed. After an
// interruption it still gathers those that finished.
func (e *Executor) Submit(ctx context.Context, all []ports.Job) error {
	runs := 0
	for _, job := range all {
		if !job.Gathers {
			runs++
		}
	}
	var failures []error
	for i, job := range all {
		status := ports.JobStatus{Job: job, State: ports.JobStopped}
		var err error
		switch {
		case job.Gathers:
			status.State, err = jobs.Perform(context.WithoutCancel(ctx), e, e.Worker, job)
		case ctx.Err() == nil:
			e.Announce(i+1, runs, job.Name)
			status.State, err = jobs.Perform(ctx, e, e.Worker, job)
		}
		if err != nil {
			status.Cause = jobs.Cause(job, err)
			if status.State == ports.JobFailed {
				failures = append(failures, err)
			}
			if !job.Gathers && ctx.Err() == nil {
				e.Warn("run " + job.Name + ": " + status.Cause)
			}
		}
		e.statuses = append(e.statuses, status)
	}
	return errors.Join(append(failures, ctx.Err())...)
}

// Status has the jobs that have ended.
func (e *Executor) Status(context.Context) ([]ports.JobStatus, error) { return e.statuses, nil }

// Cancel has nothing to stop, since no job outlasts Submit.
func (e *Executor) Cancel(context.Context, []string) error { return nil }
