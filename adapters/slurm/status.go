package slurm

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// Status implements ports.Executor.
func (e *Executor) Status(ctx context.Context) ([]ports.JobStatus, error) {
	tasks, err := e.tasks()
	if err != nil {
		return nil, err
	}
	// The queue is read first, so a task that has left it has written all that it will.
	found, err := readQueue(ctx, tasks)
	// A job asks only of those that have ended, and must not fail for a busy controller.
	if err != nil && !e.isInJob {
		return nil, err
	}
	statuses := make([]ports.JobStatus, len(tasks))
	for i, t := range tasks {
		q, o := found.find(t), t.outcome()
		s := ports.JobStatus{Job: t.job(), ID: q.id, Restarts: o.Restarts}
		if s.ID == "" && t.ID != "" {
			s.ID = fmt.Sprint(t.ID, "_", t.index)
		}
		if _, err := os.Stat(t.path(logSuffix)); err == nil {
			s.Log = t.path(logSuffix)
		}
		s.State, s.Cause = e.judge(t, q, o)
		statuses[i] = s
	}
	return statuses, nil
}

var reasons = map[string]string{
	"None":              "",
	"BeginTime":         "for the time at which it may start",
	"Dependency":        "for earlier jobs",
	"JobArrayTaskLimit": "for its turn (slurm.at_once)",
	"Priority":          "behind other jobs",
	"Resources":         "for a free node",
}

// Slurm's own lines in a log are all that is left of a task that it has forgotten.
var (
	outOfMemory = regexp.MustCompile(`(?i)oom[-_ ]kill|exceeded .*memory limit`)
	endedBy     = regexp.MustCompile(`\*\*\* JOB .* CANCELLED AT \S+ (?:DUE TO (.*) )?\*\*\*`)
)

const lacksMemory = "it needs more memory: raise slurm.memory"

func (e *Executor) judge(t task, q queued, o outcome) (ports.JobState, string) {
	switch {
	// An earlier comparison does not make up for the one that a task has yet to write.
	case (!t.job().Gathers || o.State == ports.JobFinished) && e.Finished(t.job()):
		return ports.JobFinished, ""
	case q.state == "PENDING":
		if words, known := reasons[q.reason]; known {
			return ports.JobWaiting, words
		}
		return ports.JobWaiting, "(" + q.reason + ")"
	case q.isUnderWay():
		return ports.JobRunning, ""
	case t.isCancelled():
		return ports.JobStopped, "it was cancelled"
	case o.State == ports.JobFinished:
		return ports.JobStopped, "what it made is gone or out of date"
	case o.State == ports.JobFailed || o.State == ports.JobSkipped:
		return o.State, o.Cause
	}
	return explainEnd(q, o, t.lastWords())
}

// explainEnd is for a task that was ended from outside, or that never reached the program.
func explainEnd(q queued, o outcome, log string) (ports.JobState, string) {
	ending := endedBy.FindStringSubmatch(log)
	switch {
	case q.state == "OUT_OF_MEMORY" || outOfMemory.MatchString(log):
		return ports.JobFailed, lacksMemory
	case ending != nil && ending[1] != "":
		return ports.JobStopped, "Slurm ended it: " + strings.ToLower(ending[1])
	case ending != nil || q.state == "CANCELLED":
		return ports.JobStopped, "it was cancelled"
	case o.State == ports.JobStopped:
		return o.State, o.Cause
	case o.State == ports.JobRunning:
		return ports.JobFailed, "it was killed, or its node went down"
	case log != "":
		return ports.JobFailed, "it ended before percept began: " + log[strings.LastIndex(log, "\n")+1:]
	case q.state == "":
		return ports.JobStopped, "it is not in the queue, and never started"
	}
	return ports.JobFailed, fmt.Sprintf("it ended in slurm.setup or before, as %s; the nodes must be able to write to its folder", q.state+" ("+q.reason+")")
}

// startMark begins the line that each start of a task adds to its log.
const startMark = "== Started"

// lastWords is the end of what a task's last start has logged.
func (t task) lastWords() string {
	const most = 4096
	file, err := os.Open(t.path(logSuffix))
	if err != nil {
		return ""
	}
	defer file.Close()
	// This fails on a shorter file, which is then read whole.
	_, _ = file.Seek(-most, io.SeekEnd)
	end, _ := io.ReadAll(io.LimitReader(file, most))
	text := string(end)
	return strings.TrimSpace(text[max(strings.LastIndex(text, startMark), 0):])
}
