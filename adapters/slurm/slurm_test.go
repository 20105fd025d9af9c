package slurm

import (
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func TestTimesAreReadAsSlurmReadsThem(t *testing.T) {
	for text, want := range map[string]int{"90": 5400, "12:30": 750, "4:00:01": 14401, "2-1": 176400, "1-0:02": 86520, "1-01:01:01": 90061, "4h": 0, "1:2:3:4": 0, "": 0} {
		if got := seconds(text); got != want {
			t.Errorf("%q is %d seconds, want %d", text, got, want)
		}
	}
}

func TestResourcesBecomeOptions(t *testing.T) {
	const always = "--nodes=1|--ntasks=1|--requeue|--signal=B:INT@"
	full := ports.Resources{Partition: "a b", Account: "$(id)", Time: "2-0", CPUs: 8, Memory: "16 gb", GPUs: 2, GPUType: "a100", SaveSeconds: 1200, Options: []string{"--qos=high"}}
	for want, job := range map[string]ports.Job{
		"120":                      {},
		"15|--time=1|--gres=gpu:1": {Resources: ports.Resources{Time: "1", GPUs: 1}},
		"120|--time=30":            {Resources: ports.Resources{Time: "2-0", SaveSeconds: 1200}, Gathers: true},
		"1200|--partition=a b|--account=$(id)|--time=2-0|--cpus-per-task=8|--mem=16G|--gres=gpu:a100:2|--qos=high": {Resources: full},
	} {
		if got := strings.Join(options(job), "|"); got != always+want || Check(job.Resources) != nil {
			t.Errorf("%s, want %s: %v", got, want, Check(job.Resources))
		}
	}
	for want, r := range map[string]ports.Resources{
		"slurm.time":       {Time: "4h"},
		"its unit":         {Memory: "16"},
		"at most half":     {Time: "2", SaveSeconds: 90},
		"one long option":  {Options: []string{"--qos high"}},
		"set slurm.memory": {Options: []string{"--mem=4G"}},
		"keep track":       {Options: []string{"--clusters=other"}},
	} {
		if err := Check(r); !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestAnEndIsExplainedAfterSlurmHasForgottenIt(t *testing.T) {
	running := outcome{State: ports.JobRunning}
	for _, c := range []struct {
		o         outcome
		log, want string
	}{
		{running, "slurmstepd: error: *** JOB 6 ON node CANCELLED AT 2027-01-04T15:27:02 DUE TO TIME LIMIT ***", "stopped: Slurm ended it: time limit"},
		{running, "slurmstepd: error: *** JOB 8 ON node CANCELLED AT 2027-01-04T15:25:44 ***", "stopped: it was cancelled"},
		{running, "slurmstepd: error: Detected 1 oom-kill event(s) in StepId=8.batch.", "failed: " + lacksMemory},
		{running, "Epoch 3: 40%", "failed: it was killed"},
		{outcome{}, "Loading\nline 5: module: command not found", "failed: it ended before percept began: line 5: module"},
		{outcome{}, "", "stopped: it is not in the queue"},
	} {
		if state, cause := explainEnd(queued{}, c.o, c.log); !strings.HasPrefix(string(state)+": "+cause, c.want) {
			t.Errorf("%q: %s: %s", c.log, state, cause)
		}
	}
}
