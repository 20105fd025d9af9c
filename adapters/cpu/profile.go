package cpu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/ports"
)

// profile has a tally for each kind and shape of step. It is nil unless the device times its kernels.
type profile map[string]*tally

type tally struct{ calls, nanoseconds, operations atomic.Int64 }

// timed makes a task add to its tally.
func (d *Device) timed(step *compile.Step, t task) task {
	p := d.profile
	if p == nil {
		return t
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	name, run := describe(step), t.run
	if p[name] == nil {
		p[name] = &tally{}
	}
	sums := p[name]
	t.run = func(w *worker, part int) {
		start := time.Now()
		run(w, part)
		sums.nanoseconds.Add(int64(time.Since(start)))
		if part == 0 {
			sums.calls.Add(1)
			sums.operations.Add(int64(t.operations))
		}
	}
	return t
}

func describe(step *compile.Step) string {
	if l := step.Loop; l != nil {
		return fmt.Sprintf("loop %v: %d in, %d instructions, %d out", l.Shape, len(step.In), len(l.Instructions), len(step.Out))
	}
	_, kind, _ := strings.Cut(fmt.Sprintf("%T", step.Op), ".")
	return fmt.Sprintf("%s %v to %v", strings.ToLower(kind), step.In[0].Shape, step.Out[0].Shape)
}

// Profile implements ports.Profiler. Its times are summed over the threads.
func (d *Device) Profile() (kernels []ports.KernelTime, _ error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for name, sums := range d.profile {
		seconds := time.Duration(sums.nanoseconds.Load()).Seconds()
		kernels = append(kernels, ports.KernelTime{Name: name, Calls: int(sums.calls.Load()), Seconds: seconds, Operations: sums.operations.Load()})
	}
	slices.SortFunc(kernels, func(a, b ports.KernelTime) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return kernels, nil
}
