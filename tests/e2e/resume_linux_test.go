package e2e

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// One run meets each mishap in turn. Since it does not end by itself, none can come too late.
func TestMishapsLoseNothingThatWasSaved(t *testing.T) {
	d := newDesk(t)
	const endless = "run tiny.yaml --threads 1 --set backbone.options.blocks=1 --set training.epochs=100000 --out a"
	saved := func() (content string) {
		for name, part := range d.files("a/resume") {
			if strings.HasSuffix(name, ".incomplete") {
				t.Error(name, "was left")
			}
			content += part
		}
		return content
	}

	// Slurm signals the plugins too.
	l, ended := d.startUntil(endless+" --save-every 1h", "a/weights.safetensors")
	d.finish(d.start(endless), 2, "another process is working in it")
	for id := range d.children(l) {
		_ = syscall.Kill(id, syscall.SIGTERM)
	}
	// A scheduler may repeat it all through the save.
	for l.Process.Signal(syscall.SIGTERM) == nil {
		time.Sleep(time.Millisecond)
	}
	<-ended
	d.finish(l, 1, "interrupted", "To go on from what was saved:\n  "+program+" "+endless+" --save-every 1h\n")
	first := saved()

	d.finish(d.start(endless+" --set training.batch=4"), 2, "training.batch: was 8, is 4")

	// No file may now be half as large as a save.
	l, ended = d.startUntil(endless+" --save-every 1ns", "a"+savedTraining)
	if err := unix.Prlimit(l.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(len(first) / 2), Max: uint64(len(first) / 2)}, nil); err != nil {
		t.Fatal(err)
	}
	<-ended
	d.finish(l, 1, "resuming", "file too large", "To go on")
	if now := saved(); now == first || len(now) < len(first)*9/10 {
		t.Errorf("the save had %d bytes, and has %d", len(first), len(now))
	}
	if record := d.read("a/run.json"); strings.Count(record, `"started"`) != 2 {
		t.Error(record)
	}
}

func (d desk) failsUnlessTooLate(l *launch, ended <-chan struct{}, words ...string) {
	d.Helper()
	if <-ended; l.ProcessState.Success() {
		d.Skip("this machine is so busy that the run outran its mishap")
	}
	d.finish(l, 1, words...)
}

func TestAKilledPluginAndAFullDiskResumeToTheSameBytes(t *testing.T) {
	d := newDesk(t)
	// The teacher is needed all through the first epoch.
	const arguments = "run tiny.yaml --threads 1 --set backbone.options.blocks=1 --set data.train_limit=128 --set training.epochs=1 --set training.batch=4 --set report.gradcam=[] --set evaluation.gratings=false --save-every 1ns --out "
	l, ended := d.startUntil(arguments+"a", "a"+savedTraining)
	for id := range d.children(l) {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
	d.failsUnlessTooLate(l, ended, "has ended", "To go on")

	l, ended = d.startUntil(arguments+"a", "a/run.json")
	_ = unix.Prlimit(l.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 30_000, Max: 30_000}, nil)
	d.failsUnlessTooLate(l, ended, "file too large")

	d.run(arguments + "a")
	d.run(arguments + "whole --save-every 1h")
	d.sameFiles("whole", "a")
}
