package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// Jobs is the state of a folder's jobs.
type Jobs struct {
	Folder string `json:"folder"`
	// Submitted is set by the command that submits.
	Submitted *int `json:"submitted,omitempty"`
	// Page is empty until there is a report.
	Page   string                 `json:"page,omitempty"`
	Counts map[ports.JobState]int `json:"counts"`
	Jobs   []ports.JobStatus      `json:"jobs"`
}

// Jobs prints a line for each job, and then why each failed.
func (p Printer) Jobs(j Jobs) error {
	j.Counts, j.Jobs = map[ports.JobState]int{}, append([]ports.JobStatus{}, j.Jobs...)
	for _, job := range j.Jobs {
		j.Counts[job.State]++
	}
	return p.print(j, func(words page) {
		words.jobTable(j.Jobs)
		if j.Submitted != nil {
			words.row(fmt.Sprintf("Submitted now: %d.", *j.Submitted))
		}
		var counts []string
		for _, state := range []ports.JobState{ports.JobFinished, ports.JobRunning, ports.JobWaiting, ports.JobFailed, ports.JobSkipped, ports.JobStopped} {
			if j.Counts[state] > 0 {
				counts = append(counts, fmt.Sprint(j.Counts[state], " ", state))
			}
		}
		words.row(fmt.Sprintf("Jobs of %s: %s.", j.Folder, cmp.Or(strings.Join(counts, ", "), "none")))
		if j.Counts[ports.JobFailed]+j.Counts[ports.JobSkipped]+j.Counts[ports.JobStopped] > 0 {
			words.row("The command that submitted them submits what is missing, which goes on from what it saved.")
		}
		if j.Page != "" {
			words.row("Report: " + j.Page)
		}
	})
}

func (p page) jobTable(jobs []ports.JobStatus) {
	if len(jobs) == 0 {
		return
	}
	p.row("JOB", "SLURM ID", "RESTARTS", "STATE")
	for _, job := range jobs {
		state := string(job.State)
		if job.State == ports.JobWaiting && job.Cause != "" {
			state += " " + job.Cause
		} else if job.State != ports.JobFailed && job.Cause != "" {
			state += ": " + job.Cause
		}
		p.row(job.Name, cmp.Or(job.ID, "-"), fmt.Sprint(job.Restarts), state)
	}
	for _, job := range jobs {
		if job.State == ports.JobFailed {
			p.sentences("", strings.Split(job.Name+" failed: "+job.Cause, "\n"))
			p.row("Log: " + cmp.Or(job.Log, "none was written"))
		}
	}
	p.row()
}
