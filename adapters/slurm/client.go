package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/percept-vision/percept/ports"
)

// unwanted variables would hide jobs from squeue and scancel, change what sbatch does, or hand the
// resources of a job that submits on to those that it submits.
var unwanted = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SBATCH_(ARRAY_INX|CLUSTERS|NO_REQUEUE|WAIT)=|SLURM_(ARRAY_|CPUS_|GPUS|JOB_GPUS=|MEM_PER_|RESTART_COUNT=))`)

// relative matches the variables whose paths start from the current folder, which a job does not share.
var relative = regexp.MustCompile(`^HF_(HOME|HUB_CACHE|TOKEN_PATH)=[^/]|^PERCEPT_(HDF5|PYTHON)=[^/]+/`)

func environment() []string {
	variables := slices.DeleteFunc(os.Environ(), unwanted.MatchString)
	for i, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if path, err := filepath.Abs(value); err == nil && relative.MatchString(variable) {
			variables[i] = name + "=" + path
		}
	}
	return variables
}

// call runs one of Slurm's commands, with no shell between, and returns what it printed.
func call(ctx context.Context, program string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Env = environment()
	var said strings.Builder
	command.Stderr = &said
	printed, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", ports.BadInput("Slurm's %s is not on the PATH: use the cluster's login node, or run here with --set executor=local", program)
	case err != nil:
		return "", errors.New(cmp.Or(strings.TrimSpace(said.String()), program+": "+err.Error()))
	}
	return string(printed), nil
}

var arrayLimit = regexp.MustCompile(`(?i)\b(?:MaxArraySize|max_array_tasks) *= *(\d+)`)

// largestArray is 0 on a cluster that has no arrays.
func largestArray(ctx context.Context) (int, error) {
	settings, err := call(ctx, "scontrol", "show", "config")
	largest := 1 << 30
	for _, match := range arrayLimit.FindAllStringSubmatch(settings, -1) {
		limit, _ := strconv.Atoi(match[1])
		largest = min(largest, limit)
	}
	return largest, err
}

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
