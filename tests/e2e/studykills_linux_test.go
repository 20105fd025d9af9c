package e2e

import (
	"maps"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestASignalledGeneratorSavesItsState(t *testing.T) {
	d := newSeenDesk(t)
	endless := strings.ReplaceAll(trainGAN, "OUT", "a") + " --set feature_loss=0 --set steps=100000000 --save-every 1h"
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		before := d.writeTimes(savedState)
		l, ended := d.startUntil(endless, "a/*.tensorboard/*/*")
		// Slurm and a terminal signal the plugins too.
		for id := range d.children(l) {
			_ = syscall.Kill(id, signal)
		}
		_ = l.Process.Signal(signal)
		<-ended
		d.finish(l, 1, "interrupted", "To go on")
		if after := d.writeTimes(savedState); len(after) != 1 || maps.EqualFunc(before, after, time.Time.Equal) {
			t.Fatal(signal, "saved nothing")
		}
	}
	d.finish(d.start(endless+" --set rate=0.5"), 2, "options.rate: was")
}

func TestAKilledDecoderOrGeneratorLosesNothing(t *testing.T) {
	t.Parallel()
	for saved, command := range map[string]string{savedBlock: "run test.yaml --out OUT", savedState: trainGAN + " --set feature_loss=0 --set adversarial_loss=0 --set steps=40"} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			d := newNoiseDesk(t)
			d.writeSeen()
			broken := strings.ReplaceAll(command, "OUT", "a") + eagerly
			l, ended := d.startUntil(broken, saved)
			// It cannot finish while its children are sought.
			_ = l.Process.Signal(syscall.SIGSTOP)
			for id := range d.children(l) {
				_ = syscall.Kill(id, syscall.SIGKILL)
			}
			_ = l.Process.Signal(syscall.SIGCONT)
			<-ended
			if l.ProcessState.Success() {
				t.Skip("the plugins had finished their work")
			}
			d.finish(l, 1, "has ended", "To go on")
			d.finish(d.start(broken), 0, "resuming")
			d.run(strings.ReplaceAll(command, "OUT", "whole"))
			d.sameFiles("whole", "a")
		})
	}
}
