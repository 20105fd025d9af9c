package slurm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// queued is a task as Slurm knows it, which it does until some minutes after its end.
type queued struct{ array, id, state, reason string }

// ended lists the states from which a task does not come back by itself.
var ended = []string{"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}

func (q queued) isUnderWay() bool { return !slices.Contains(ended, q.state) }

// queue is keyed by an array's name and a task's index.
type queue map[[2]string]queued

// noIndex is that of a job which is no array.
const noIndex = "N/A"

func (q queue) find(t task) queued {
	return cmp.Or(q[[2]string{t.Name, strconv.Itoa(t.index)}], q[[2]string{t.Name, noIndex}])
}

// readQueue finds tasks by their arrays' names. Unlike an ID, a name is known before sbatch answers,
// and is never given to another job.
func readQueue(ctx context.Context, tasks []task) (queue, error) {
	var names []string
	for _, t := range tasks {
		names = append(names, t.Name)
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) == 0 {
		return nil, nil
	}
	listing, err := call(ctx, "squeue", "--noheader", "--all", "--array", "--states=all", "--name="+strings.Join(names, ","), "--format=%j|%K|%F|%i|%T|%r")
	if err != nil {
		return nil, fmt.Errorf("cannot read Slurm's queue: %w", err)
	}
	found := queue{}
	for line := range strings.Lines(listing) {
		if f := strings.SplitN(strings.TrimSpace(line), "|", 6); len(f) == 6 {
			found[[2]string{f[0], f[1]}] = queued{array: f[2], id: f[3], state: f[4], reason: f[5]}
		}
	}
	return found, nil
}

// Cancel implements ports.Executor. Running jobs get SIGTERM, and save.
func (e *Executor) Cancel(ctx context.Context, names []string) error {
	tasks, err := e.tasks()
	if err != nil {
		return err
	}
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return !slices.Contains(names, t.job().Name) })
	for _, t := range tasks {
		// A job that is about to requeue itself would undo scancel alone.
		if err := os.WriteFile(t.path(cancelledSuffix), nil, 0o666); err != nil {
			return err
		}
	}
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		found, err := readQueue(ctx, tasks)
		if tasks = slices.DeleteFunc(tasks, func(t task) bool { return !found.find(t).isUnderWay() }); err != nil || len(tasks) == 0 {
			return err
		}
		var ids []string
		for _, t := range tasks {
			if q := found.find(t); q.state != "COMPLETING" {
				ids = append(ids, q.id)
			}
		}
		if len(ids) > 0 {
			if _, err := call(ctx, "scancel", append([]string{"--quiet"}, ids...)...); err != nil {
				return err
			}
		}
		time.Sleep(pause)
	}
}
