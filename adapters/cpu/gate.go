package cpu

import (
	"sync"
	"sync/atomic"
)

// gate is a counter that workers can wait on.
type gate struct {
	count, sleepers atomic.Int64
	mutex           sync.Mutex
	moved           sync.Cond
}

func newGate() *gate {
	g := &gate{}
	g.moved.L = &g.mutex
	return g
}

func (g *gate) advance(by int) {
	g.count.Add(int64(by))
	if g.sleepers.Load() > 0 {
		g.mutex.Lock()
		g.moved.Broadcast()
		g.mutex.Unlock()
	}
}

// await returns once the counter has reached count. Most waits are shorter than a thread takes to
// wake, so it spins for some microseconds first.
func (g *gate) await(count int) {
	const spins = 1 << 18
	for range spins {
		if g.count.Load() >= int64(count) {
			return
		}
	}
	g.mutex.Lock()
	g.sleepers.Add(1)
	for g.count.Load() < int64(count) {
		g.moved.Wait()
	}
	g.sleepers.Add(-1)
	g.mutex.Unlock()
}
