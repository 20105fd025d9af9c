package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// Worker does jobs in this process.
type Worker interface {
	// Run goes on from what the job has saved. When ctx ends, it saves and returns an error.
	Run(ctx context.Context, job ports.Job) error
	// Gather compares the finished runs, those in these folders first.
	Gather(ctx context.Context, folders, warnings []string) error
}

// skipped is why a job has nothing to work on.
type skipped string

func (s skipped) Error() string { return string(s) }

// Perform does one of an executor's jobs, whose turn has come, and says how it ended.
func Perform(ctx context.Context, executor ports.Executor, worker Worker, job ports.Job) (ports.JobState, error) {
	var err error
	if job.Gathers {
		err = gather(ctx, executor, worker)
	} else if err = checkNeeds(ctx, executor, job); err == nil {
		err = worker.Run(ctx, job)
	}
	switch {
	case err == nil:
		return ports.JobFinished, nil
	case ctx.Err() != nil:
		return ports.JobStopped, errors.New("it was interrupted")
	case errors.As(err, new(skipped)):
		return ports.JobSkipped, err
	}
	return ports.JobFailed, err
}

func checkNeeds(ctx context.Context, executor ports.Executor, job ports.Job) error {
	if len(job.Needs) == 0 {
		return nil
	}
	known, err := byName(ctx, executor)
	if err != nil {
		return err
	}
	for _, name := range job.Needs {
		if known[name].State != ports.JobFinished {
			return skipped(fmt.Sprintf("it needs %s, which has not finished", name))
		}
	}
	return nil
}

func gather(ctx context.Context, executor ports.Executor, worker Worker) error {
	statuses, err := executor.Status(ctx)
	if err != nil {
		return err
	}
	var folders, warnings []string
	stopped := 0
	for _, status := range statuses {
		switch {
		case status.Gathers:
		case status.State == ports.JobFinished:
			folders = append(folders, status.Folder)
		case status.State == ports.JobFailed:
			warnings = append(warnings, fmt.Sprintf("A run failed, and is left out: %s: %s.", status.Name, status.Cause))
		case status.State == ports.JobSkipped:
			warnings = append(warnings, fmt.Sprintf("The run %s is left out: %s.", status.Name, status.Cause))
		default:
			stopped++
		}
	}
	if len(folders) == 0 {
		return skipped("no run has finished")
	}
	if stopped > 0 {
		warnings = append(warnings, fmt.Sprintf("The matrix was interrupted with %d of its runs unfinished.", stopped))
	}
	return worker.Gather(ctx, folders, warnings)
}

// Cause words a job's error without the names of its config and its run, which a status has beside it.
func Cause(job ports.Job, err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), job.Config.Source+": "), "run "+job.Name+": ")
}
