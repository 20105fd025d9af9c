package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// These let the conformance kit see how plugins behave when they should be idle, and as they end.

// AwaitRest returns when none of the plugins computes, by itself or on the device, or else ctx's
// error. Only Linux tells of the first.
func (h *Host) AwaitRest(ctx context.Context) error {
	const glance = 100 * time.Millisecond
	for _, p := range h.processes() {
		for resting := false; !resting; {
			before := p.child.group.effort()
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(glance):
			}
			resting = !p.watch.isServing() && (!before.known || p.child.group.effort().idleSince(before, glance))
		}
		if err := p.death(); err != nil {
			return err
		}
	}
	return nil
}

// Shutdown is Close, and reports a plugin that did not end by itself, or not with status 0.
func (h *Host) Shutdown() (err error) {
	h.Close()
	for _, p := range h.processes() {
		if state := p.child.cmd.ProcessState; p.lingered {
			err = errors.Join(err, p.lingering())
		} else if !state.Success() {
			err = errors.Join(err, fmt.Errorf("%s ended with %v%s", p.title, state, p.child.log.end()))
		}
	}
	return err
}

func (h *Host) processes() (started []*process) {
	for _, plugin := range h.entries() {
		plugin.lock.Lock()
		if plugin.process != nil {
			started = append(started, plugin.process)
		}
		plugin.lock.Unlock()
	}
	return started
}
