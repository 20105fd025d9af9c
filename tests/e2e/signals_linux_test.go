package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/percept-vision/percept/tests/rig"
)

func (d desk) await(what string, happened func() bool) {
	d.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("waited in vain for", what)
		}
	}
}

// startLong starts a run that does not end by itself. Once the file is there, it returns the
// command line of each of the host's children, by process id.
func (d desk) startLong(sets, file string) (*launch, map[int]string) {
	l := d.start("run tiny.yaml --out a --set training.epochs=100000 " + sets)
	d.await(file, func() bool { return d.has(file) })
	children := d.children(l)
	if len(children) != 4 {
		d.Fatal("the children are", children)
	}
	return l, children
}

func (d desk) children(l *launch) map[int]string {
	children := map[int]string{}
	for _, path := range rig.Must(filepath.Glob("/proc/[0-9]*"))(d.T) {
		if status, _ := os.ReadFile(path + "/status"); strings.Contains(string(status), fmt.Sprintf("PPid:\t%d\n", l.Process.Pid)) {
			if command := string(rig.Must(os.ReadFile(path + "/cmdline"))(d.T)); !strings.Contains(command, "percept-warden") {
				children[rig.Must(strconv.Atoi(filepath.Base(path)))(d.T)] = command
			}
		}
	}
	return children
}

func (d desk) awaitEnd(children map[int]string) {
	for id, command := range children {
		d.await("the end of "+command, func() bool {
			// A process that has ended, but that nothing has reaped, has no command line.
			now, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id))
			return string(now) != command
		})
	}
}

func TestAKilledTeacherIsNamed(t *testing.T) {
	d := newDesk(t)
	// The teacher is needed all through the first epoch.
	l, children := d.startLong("--set data.train_limit=0 --set training.batch=1", "a/config.yaml")
	for id, command := range children {
		if strings.Contains(command, "teacher/outline") {
			_ = syscall.Kill(id, syscall.SIGKILL)
		}
	}
	d.finish(l, 1, "plugin teacher/outline has ended")
	d.awaitEnd(children)
}

func TestAnInterruptedRunKeepsItsBestWeights(t *testing.T) {
	d := newDesk(t)
	l, children := d.startLong("", "a/weights.safetensors")
	_ = l.Process.Signal(os.Interrupt)
	d.finish(l, 1, "interrupted", "a/weights.safetensors")
	d.awaitEnd(children)
	d.run("evaluate --weights a/weights.safetensors --data mnist-sample --limit 8")
}

func TestNoChildOutlivesAKilledHost(t *testing.T) {
	d := newDesk(t)
	l, children := d.startLong("", "a/config.yaml")
	_ = l.Process.Kill()
	d.finish(l, -1)
	d.awaitEnd(children)
}
