package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/core/jobs"
	"github.com/percept-vision/percept/ports"
)

// A task requeues itself so often and no more, since it may be making no progress.
const mostStops, mostKills = 100, 2

// Task is the job that Slurm has started this process for.
type Task struct{ task }

// OpenTask takes the folder of an array.
func OpenTask(folder string) (Task, error) {
	a, err := readArray(folder)
	if err != nil {
		return Task{}, err
	}
	index, err := strconv.Atoi(cmp.Or(os.Getenv("SLURM_ARRAY_TASK_ID"), "0"))
	if err != nil || index < 0 || index >= len(a.Jobs) || os.Getenv("SLURM_JOB_ID") == "" {
		return Task{}, ports.BadInput("this command is only for Slurm to run, as one of the jobs in %q", folder)
	}
	return Task{task{a, index}}, nil
}

// Results is the folder of the experiment.
func (t Task) Results() string { return filepath.Dir(filepath.Dir(t.folder)) }

// Supervise starts a command that calls Work, and so outlives its crash. It requeues a job that was
// stopped or killed, once that has saved what it can. Slurm ends ctx some time before the time limit.
func (t Task) Supervise(ctx context.Context, command []string) error {
	if t.isCancelled() {
		return nil
	}
	o := t.outcome()
	o.State, o.Cause = ports.JobRunning, ""
	o.Restarts, _ = strconv.Atoi(os.Getenv("SLURM_RESTART_COUNT"))
	if err := t.record(o); err != nil {
		return err
	}
	node, _ := os.Hostname()
	fmt.Fprintf(os.Stderr, "%s %s on %s at %s, with CPUs: %d, memory: %d MB\n", startMark, t.job().Name, node, time.Now().Format(time.DateTime), machine.JobCPUs(), machine.JobMemory()>>20)

	worker := exec.CommandContext(ctx, command[0], command[1:]...)
	worker.Env, worker.Stdout, worker.Stderr = append(os.Environ(), machine.JobEnvironment()...), os.Stdout, os.Stderr
	lifeline, err := worker.StdinPipe()
	if err != nil {
		return err
	}
	worker.Cancel = lifeline.Close
	err = worker.Run()
	if o = t.outcome(); o.State == ports.JobRunning {
		o = t.explainSilence(ctx, o, worker.ProcessState, err)
	}
	if o.State == ports.JobStopped {
		return t.requeue(context.WithoutCancel(ctx), o)
	}
	if err := t.record(o); err != nil || o.State == ports.JobFinished {
		return err
	}
	return fmt.Errorf("the job %s did not finish", t.job().Name)
}

// explainSilence is for a worker that recorded no outcome.
func (t Task) explainSilence(ctx context.Context, o outcome, ended *os.ProcessState, err error) outcome {
	switch isKilled := ended != nil && !ended.Exited(); {
	case ctx.Err() != nil:
		o.State, o.Cause = ports.JobStopped, "it was interrupted"
	case isKilled && o.Kills < mostKills:
		o.State, o.Cause, o.Kills = ports.JobStopped, fmt.Sprintf("it was killed (%v)", err), o.Kills+1
	case isKilled:
		o.State, o.Cause = ports.JobFailed, fmt.Sprintf("it was killed %d times (%v), most likely because %s", o.Kills+1, err, lacksMemory)
	default:
		o.State, o.Cause = ports.JobFailed, fmt.Sprintf("percept crashed (%v)", err)
	}
	return o
}

// leftToUs matches a job that Slurm is not ending, or is ending for good though nobody cancelled it.
var leftToUs = regexp.MustCompile(`(?m)^ +JobState=(RUNNING|\w+ Reason=TimeLimit)\b|^ +PreemptEligibleTime=\S+ PreemptTime=\d`)

func (t Task) requeue(ctx context.Context, o outcome) error {
	if o.Stops++; o.Stops > mostStops {
		o.State, o.Cause = ports.JobFailed, fmt.Sprintf("it was stopped %d times: raise slurm.time", mostStops)
	}
	if err := t.record(o); err != nil {
		return err
	}
	// An array's last task has the ID of the whole array.
	id := os.Getenv("SLURM_JOB_ID")
	if array := os.Getenv("SLURM_ARRAY_JOB_ID"); array != "" {
		id = fmt.Sprint(array, "_", t.index)
	}
	described, err := call(ctx, "scontrol", "show", "job", id)
	if err == nil && o.State == ports.JobStopped && leftToUs.MatchString(described) && !t.isCancelled() {
		fmt.Fprintf(os.Stderr, "== Requeueing, since %s\n", o.Cause)
		_, err = call(ctx, "scontrol", "requeue", id)
	}
	if err != nil {
		o.Cause = fmt.Sprintf("%s, and could not be requeued: %v", o.Cause, err)
		fmt.Fprintln(os.Stderr, o.Cause)
		err = t.record(o)
	}
	return cmp.Or(err, errors.New(o.Cause))
}

// Work does the job, until its supervisor closes standard input or dies.
func (t Task) Work(ctx context.Context, executor *Executor, worker jobs.Worker) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	executor.isInJob = true
	o := t.outcome()
	var err error
	if o.State, err = jobs.Perform(ctx, executor, worker, t.job()); err != nil {
		o.Cause = jobs.Cause(t.job(), err)
	}
	return errors.Join(err, t.record(o))
}
