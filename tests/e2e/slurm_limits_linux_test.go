package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestOnSlurmAJobOutlastsItsLimitAndPreemption(t *testing.T) {
	if os.Getenv("PERCEPT_LONG") == "" {
		t.Skip("set PERCEPT_LONG=1: Slurm's shortest time limit is a minute")
	}
	preempt := func(l loginNode) {
		l.call("sbatch", "--partition=urgent", "--cpus-per-task=4", "--output=/dev/null", "--wrap=true")
	}
	for name, c := range map[string]struct {
		sets, word string
		strike     func(loginNode)
	}{
		"the warning":              {"--set slurm.time=1", "Requeueing", nil},
		"the limit itself":         {"--set slurm.time=1 --set slurm.save_seconds=1", "DUE TO TIME LIMIT", nil},
		"pre-emption":              {"", "DUE TO PREEMPTION", preempt},
		"pre-emption that cancels": {"--set slurm.partition=harsh", "DUE TO PREEMPTION", preempt},
	} {
		t.Run(name, func(t *testing.T) {
			l := onCluster(newDesk(t), startCluster(t, "PartitionName=harsh Nodes=node PriorityTier=1 PreemptMode=CANCEL"), "home")
			l.write("one.yaml", []byte(onSlurm))
			command := "run one.yaml --out one --set training.epochs=12 " + c.sets
			l.submits(1, command)
			process := l.catch("one")
			if c.strike != nil {
				c.strike(l)
			} else if c.word == "Requeueing" {
				// Slurm wakes a frozen job only at its limit.
				l.awaitWarning(process)
			}
			l.ends("one", 0)
			job := l.job("one", "run")
			if log := l.read(job.Log); job.Restarts == 0 || !strings.Contains(log, c.word) || !strings.Contains(log, "resuming") {
				t.Errorf("%+v\n%s", job, log)
			} else {
				t.Log(log)
			}
			l.matchesLocal(command, "one")
		})
	}
}

// awaitWarning keeps a frozen run from going on until its supervisor has closed its standard input.
func (l loginNode) awaitWarning(process int) {
	input, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/0", process), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		l.Fatal(err)
	}
	defer input.Close()
	_ = input.SetDeadline(time.Now().Add(5 * time.Minute))
	if _, err := io.ReadAll(input); err != nil || syscall.Kill(process, syscall.SIGCONT) != nil {
		l.Fatal("no warning came: ", err)
	}
}
