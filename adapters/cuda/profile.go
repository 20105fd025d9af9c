//go:build nvidia

package cuda

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"gorgonia.org/cu"
)

// KernelTime is the GPU's time in one kind of kernel.
type KernelTime struct {
	Name    string
	Calls   int
	Seconds float64
}

type profile struct {
	start, end cu.Event
	times      map[string]KernelTime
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
	p.times[name] = KernelTime{name, p.times[name].Calls + 1, p.times[name].Seconds + milliseconds/1000}
	return err
}

// Profile returns the time of all runs so far, slowest kind first, if Options.Profile is set.
func (d *Device) Profile() (times []KernelTime) {
	_ = d.do(func() error {
		if d.profile != nil {
			times = slices.SortedFunc(maps.Values(d.profile.times), func(a, b KernelTime) int { return cmp.Compare(b.Seconds, a.Seconds) })
		}
		return nil
	})
	return times
}
