package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
)

const onSlurm = `
extends: tiny.yaml
name: "it's $(touch hacked) 100%j\n#SBATCH --hold"
data: {train_limit: 20, test_limit: 10}
backbone: {options: {blocks: 1}}
training: {epochs: 1, select: last}
evaluation: {per_condition: 2, intervals: [4], directions: [hor]}
report: {gradcam: []}
slurm: {cpus: 1, memory: 1G, time: "10", options: ['--comment=$(touch hacked) "x"'], ` + gated + `}
`

const fourAndTwo = onSlurm + `
matrix:
  cases:
    scored: {weights: "case:long", evaluation.intervals: [8]}
    long: {training.epochs: 12}
    net: {backbone: {name: resnet18, options: {width: 8, size: 32, blocks: 1}}, losses.hed.weight: 0}
  seed: [1, 2]
`

func TestOnSlurm(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, "MaxArraySize=3")
	for name, test := range map[string]func(*testing.T, string){
		"a matrix with killed jobs gives the local results": killedMatrix,
		"failed and cancelled jobs are submitted again":     failureAndCancelling,
		"a decoding study is spread over jobs":              spreadStudy,
		"a cancelled run goes on from what it saved":        cancelledRun,
		"finished work is held to its data":                 changedData,
		"a reconstruction is spread over jobs":              spreadReconstruction,
	} {
		t.Run(name, func(t *testing.T) { test(t, cluster) })
	}
}

func killedMatrix(t *testing.T, cluster string) {
	l := onCluster(newDesk(t), cluster, "a \"b\" 'c' $(touch hacked) %j\n#d")
	l.write("m.yaml", []byte(fourAndTwo))
	l.write("gate", nil)
	const command = "run m.yaml --out m"

	// The program that submits is gone before any job starts, as it is after go run.
	if err := os.Link(program, l.path("passing")); err != nil {
		t.Fatal(err)
	}
	if said := l.call(l.path("passing"), strings.Fields(command)...); !strings.Contains(said, "Submitted now: 7.") {
		t.Fatal(said)
	}
	l.submits(0, command)
	l.finish(l.start(command+" --set training.batch=4"), 2, "with another config", "training.batch: was 8, is 4")
	l.rename("passing", "gone")
	l.rename("tiny.yaml", "moved.yaml")
	l.rename("gate", "open")

	caught := make(chan int)
	go func() { defer close(caught); caught <- l.catch("m/long_seed-2") }()
	if err := syscall.Kill(l.catch("m/long_seed-1"), syscall.SIGKILL); err != nil || <-caught == 0 {
		t.Fatal(err)
	}
	l.call("scontrol", "requeue", l.job("m", "long_seed-2").ID)
	l.ends("m", 0, "7 finished")
	for name, word := range map[string]string{"long_seed-1": "Requeueing, since it was killed", "long_seed-2": "JOB REQUEUE"} {
		job := l.job("m", name)
		if log := l.read(job.Log); job.Restarts != 1 || !strings.Contains(log, word) || !strings.Contains(log, "resuming") || !strings.Contains(log, "threads: 1)") {
			t.Errorf("%+v\n%s", job, log)
		}
	}

	l.rename("moved.yaml", "tiny.yaml")
	l.submits(0, command)
	l.finish(l.start(command+" --set training.batch=4"), 2, "never overwritten", "training.batch: was 8, is 4")
	l.matchesLocal(command, "m")
	for name := range l.files(".") {
		if strings.HasSuffix(name, "/hacked") || name == "hacked" {
			t.Errorf("a name was run as a command, and made %q", name)
		}
	}
}

func failureAndCancelling(t *testing.T, cluster string) {
	l := onCluster(newDesk(t), cluster, `back\slash %a`)
	l.write("m.yaml", []byte(onSlurm+`matrix: {cases: {good: {}, bad: {training.optimizer.rate: 1e30}, after: {weights: "case:bad"}}}`))
	const command = "run m.yaml --out m"
	l.finish(l.start(command+" --set matrix.cases.bad.backbone.options.widht=8"), 2, `did you mean "width"?`)
	l.finish(l.start("status m"), 2, "no folder of results")
	l.finish(l.start(command+" --set slurm.partition=nowhere"), 2, "invalid partition", "0 of 4 jobs were submitted")

	l.write("gate", nil)
	l.submits(4, command+" --set slurm.at_once=1")
	if second := l.call("scontrol", "show", "job", l.job("m", "bad").ID); !strings.Contains(second, "Dependency=afterany:") {
		t.Errorf("two jobs may run at once:\n%s", second)
	}
	l.run("cancel m")
	l.ends("m", 1, "4 stopped", "it was cancelled")

	l.rename("gate", "open")
	l.submits(4, command+" --set matrix.cases.good.slurm.setup=[no-such-module]")
	l.ends("m", 1, "no-such-module: command not found", "bad failed: training diverged", "it needs bad", "no run has finished")
	l.submits(4, command)
	l.ends("m", 1, "2 finished, 1 failed, 1 skipped", "Log: m/jobs.slurm/")
	l.expectWords("m/report.html", "A run failed", "The run after is left out")
	if log := l.read(l.job("m", "bad").Log); !strings.Contains(log, "diverged") {
		t.Error(log)
	}
}

func cancelledRun(t *testing.T, cluster string) {
	l := onCluster(newDesk(t), cluster, "home")
	l.write("one.yaml", []byte(onSlurm))
	const command = "run one.yaml --out one --set training.epochs=12"
	l.submits(1, command)
	l.catch("one")
	l.run("cancel one")
	l.ends("one", 1, "stopped: it was cancelled")
	if saved, _ := os.ReadDir(l.path("one/resume")); len(saved) == 0 {
		t.Error("nothing was saved")
	}
	l.submits(1, command)
	l.ends("one", 0)
	l.matchesLocal(command, "one")
}

func spreadStudy(t *testing.T, cluster string) {
	d, _ := newStudyDesk(t)
	l := onCluster(d, cluster, "home")
	for _, name := range []string{"a", "b"} {
		l.write(name+".npz", []byte(l.read("nested.npz")))
	}
	server := httptest.NewServer(http.FileServer(http.Dir(l.folder)))
	defer server.Close()
	l.write("s.yaml", fmt.Appendf(nil, `
kind: decoding
data: {url: %s/nested.npz, sha256: '%x'}
subjects: [a, b]
training: {brain: "{subject}.npz:x", features: "{data}:y", first: 24}
cross_validation: {folds: 2}
tuning: {folds: 2, grid: {alpha: [0.1, 10]}}
evaluation: {trials: single}
slurm: {%s}`, server.URL, sha256.Sum256([]byte(l.read("nested.npz"))), gated))
	l.write("gate", nil)
	l.submits(6, "run s.yaml")
	l.submits(0, "run s.yaml")
	// The nodes have no network.
	server.Close()
	l.rename("gate", "open")
	l.ends("runs/s", 0, "tune/a", "decode/b/features", "6 finished")
	l.submits(0, "run s.yaml")
	l.finish(l.start("run s.yaml --set seed=2"), 2, "seed: was 0, is 2")
	l.matchesLocal("run s.yaml", "runs/s")
}

func spreadReconstruction(t *testing.T, cluster string) {
	l := onCluster(newDesk(t), cluster, "home")
	l.write("r.yaml", []byte(trainedInTheRun))
	if shown := l.run("run r.yaml --out r --wait"); !strings.Contains(shown, "train-gan") {
		t.Error(shown)
	}
	l.matchesLocal("run r.yaml", "r")
}

func changedData(t *testing.T, cluster string) {
	l := onCluster(newNoiseDesk(t), cluster, "home")
	l.writeBlocks("blocks", "copy")
	const studyRun = "run test.yaml --out study"
	for _, command := range []string{blocksRun, studyRun} {
		l.run(command + " --set executor=local")
		l.submits(0, command)
	}
	l.submits(0, blocksRun+" --set data.folder=copy")

	l.write("blocks/test/top/a.png", []byte(l.read("blocks/test/middle/a.png")))
	l.finish(l.start(blocksRun), 2, "other data", "test pictures: SHA-256 was")
	l.writeNoise("long-test.npy", 99, 4, 3100)
	l.finish(l.start(studyRun), 2, "other data", "features of long for S1")
}
