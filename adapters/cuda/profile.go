//go:build nvidia

package cuda

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"gorgonia.org/cu"

	"github.com/percept-vision/percept/ports"
)

type profile struct {
	start, end cu.Event
	times      map[string]ports.KernelTime
}

func (p *profile) open(undo *[]func() error) (err error) {
	for _, event := range []*cu.Event{&p.start, &p.end} {
		if *event, err = cu.MakeEvent(cu.DefaultEvent); err != nil {
			return failed("making an event", err)
		}
		*undo = append(*undo, func() error { return cu.DestroyEvent(event) })
	}
	return nil
}

func (p *profile) time(name string, queue func() error) error {
	if err := errors.Join(p.start.Record(cu.NoStream), queue(), p.end.Record(cu.NoStream), p.end.Synchronize()); err != nil {
		return err
	}
	milliseconds, err := p.start.Elapsed(p.end)
	p.times[name] = ports.KernelTime{Name: name, Calls: p.times[name].Calls + 1, Seconds: p.times[name].Seconds + milliseconds/1000}
	return err
}

// Profile implements ports.Profiler. It is empty unless Options.Profile is set.
func (d *Device) Profile() (times []ports.KernelTime, err error) {
	err = d.do(func() error {
		if d.profile != nil {
			times = slices.SortedFunc(maps.Values(d.profile.times), func(a, b ports.KernelTime) int { return cmp.Compare(b.Seconds, a.Seconds) })
		}
		return nil
	})
	return times, err
}
