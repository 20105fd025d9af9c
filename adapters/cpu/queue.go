package cpu

import (
	"sync/atomic"

	"github.com/percept-vision/percept/core/compile"
)

// wave is work that may run side by side: the parts of some tasks, or the samples of a stage.
type wave struct {
	tasks     []task
	perSample bool
	// shares holds each worker's items. It takes them first, and then helps the others. So it tends
	// to get the same rows or samples in every wave, and to find them in its own cache.
	shares []share
	// after counts the items of all earlier waves.
	after int
}

type share struct {
	items []item
	taken atomic.Int64
	// Each counter has cache lines of its own.
	_ [96]byte
}

// item is one part of a task, or one sample of all of them.
type item struct{ task, index int }

// queue is all of a run's work.
type queue struct {
	waves []wave
	items int
	// A run starts at wave prepared unless the Prepare stage is due. From commit on, waves change
	// variables, so a run can no longer be cancelled.
	prepared, commit int
	done             *gate
	cancelled        atomic.Bool
}

// deal shares out the waves, once it is known how many workers there is memory for.
func (q *queue) deal(workers, samples int) {
	for i := range q.waves {
		v := &q.waves[i]
		v.shares, v.after = make([]share, workers), q.items
		give := func(worker int, it item) {
			v.shares[worker].items = append(v.shares[worker].items, it)
			q.items++
		}
		if v.perSample {
			for sample := range samples {
				give(sample%workers, item{index: sample})
			}
			continue
		}
		for at, t := range v.tasks {
			for part := range t.parts {
				give(part*workers/t.parts, item{at, part})
			}
		}
	}
}

func (q *queue) rewind(start int) {
	q.done.count.Store(int64(q.waves[start].after))
	q.cancelled.Store(false)
	for _, v := range q.waves[start:] {
		for i := range v.shares {
			v.shares[i].taken.Store(0)
		}
		for i := range v.tasks {
			for _, turn := range v.tasks[i].turns {
				turn.count.Store(0)
			}
		}
	}
}

// work is each worker's part in a run.
func (e *executable) work(w *worker) {
	q := &e.queue
	for at := e.start; at < len(q.waves); at++ {
		v, finished := &q.waves[at], 0
		q.done.await(v.after)
		for i := range v.shares {
			s := &v.shares[(w.index+i)%len(v.shares)]
			for it, ok := s.take(); ok; it, ok = s.take() {
				if at < q.commit && e.ctx.Err() != nil {
					q.cancelled.Store(true)
				}
				if v.perSample {
					e.runSample(w, v.tasks, it.index)
				} else if !q.cancelled.Load() {
					w.sample = 0
					v.tasks[it.task].run(w, it.index)
				}
				finished++
			}
		}
		if finished > 0 {
			q.done.advance(finished)
		}
	}
}

func (s *share) take() (item, bool) {
	// Looking first spares the owner's cache line when nothing is left.
	if int(s.taken.Load()) < len(s.items) {
		if at := int(s.taken.Add(1)) - 1; at < len(s.items) {
			return s.items[at], true
		}
	}
	return item{}, false
}

// runSample adds to a sum over the batch only after the sample before it has. The cores fall into
// a staggered pipeline, and the sums need no copy for each thread.
func (e *executable) runSample(w *worker, tasks []task, sample int) {
	w.sample = sample
	if e.plan.Samples < len(e.workers) {
		w.spaces[compile.Private] = e.device.private[sample].values
	}
	for i := range tasks {
		t := &tasks[i]
		for part := range t.parts {
			if t.turns != nil {
				w.turn = t.turns[part]
			}
			if !e.queue.cancelled.Load() {
				t.run(w, part)
			}
			w.passTurn()
		}
	}
}
