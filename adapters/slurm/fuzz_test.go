package slurm

import (
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzJobFiles reads an array's record, a task's outcome and its log, and the resources of a config. It calls no Slurm.
func FuzzJobFiles(f *testing.F) {
	const record = "version: 1\nname: a.b\nid: \"7\"\njobs:\n- {name: a, stage: s, needs: [b], folder: a, config: {source: x.yaml, text: 'seed: 1', as_paths: {a: b}}}\n- {name: report, gathers: true}\n"
	f.Add(record, "state: failed\ncause: why\nrestarts: 1\n", "== Started\n*** JOB 7 ON n CANCELLED AT 1 DUE TO TIME LIMIT ***\n", "2-00:10:00", "16GiB", "--qos=high")
	f.Add(record, "state: running\n", "oom-kill", "90", "", "--mem=1")
	f.Fuzz(func(t *testing.T, record, ending, log, limit, memory, option string) {
		fuzzing.Frugal(t, 64)
		if r := (ports.Resources{Time: limit, Memory: memory, Options: []string{option}}); !fuzzing.Refused(t, Check(r), "slurm.") {
			for _, argument := range options(ports.Job{Resources: r}) {
				if !strings.HasPrefix(argument, "--") || seconds(limit) < 0 {
					t.Fatalf("sbatch would get %q, and a limit of %d s", argument, seconds(limit))
				}
			}
		}
		e := &Executor{Results: t.TempDir(), Finished: func(ports.Job) bool { return false }}
		for name, content := range map[string]string{recordFile: record, "0" + outcomeSuffix: ending, "0" + logSuffix: log} {
			fuzzing.Save(t, e.folderOf(1), name, content)
		}
		tasks, err := e.tasks()
		fuzzing.Refused(t, err, recordFile)
		seen := map[string]bool{}
		for _, task := range tasks {
			state, _ := e.judge(task, queued{}, task.outcome())
			if state.IsUnderWay() || state == ports.JobFinished || seen[task.job().Name] {
				t.Fatalf("%q is %s though Slurm does not know it, or is there twice", task.job().Name, state)
			}
			seen[task.job().Name] = true
		}
	})
}
