package cpu

import (
	"sync/atomic"

	"github.com/percept-vision/percept/core/compile"
)

// item is what a worker takes at a time: one part of a task, or one sample of a stage.
type item struct {
	// tasks has one task for a part, and the whole stage for a sample.
	tasks     []task
	index     int
	perSample bool
	// after counts the items that must be done before it starts.
	after int
}

// queue is all of a run's work, in the order in which workers take it.
type queue struct {
	items []item
	// A run starts at prepared unless the Prepare stage is due. From commit on, items change
	// variables, so a run can no longer be cancelled.
	prepared, commit int
	turns            []*gate
	next             atomic.Int64
	done             *gate
	cancelled        atomic.Bool
}

// addWave appends tasks that may run side by side.
func (q *queue) addWave(tasks []task) {
	after := len(q.items)
	for i := range tasks {
		for part := range tasks[i].parts {
			q.items = append(q.items, item{tasks: tasks[i : i+1], index: part, after: after})
		}
	}
}

func (q *queue) addSamples(tasks []task, samples int) {
	after := len(q.items)
	for sample := range samples {
		q.items = append(q.items, item{tasks: tasks, index: sample, perSample: true, after: after})
	}
	for _, t := range tasks {
		q.turns = append(q.turns, t.turns...)
	}
}

func (q *queue) rewind(start int) {
	q.next.Store(int64(start))
	q.done.count.Store(int64(start))
	q.cancelled.Store(false)
	for _, turn := range q.turns {
		turn.count.Store(0)
	}
}

// work is each worker's share of a run.
func (e *executable) work(w *worker) {
	q := &e.queue
	for {
		at := int(q.next.Add(1)) - 1
		if at >= len(q.items) {
			return
		}
		it := &q.items[at]
		q.done.await(it.after)
		if at < q.commit && e.ctx.Err() != nil {
			q.cancelled.Store(true)
		}
		if it.perSample {
			e.runSample(w, it)
		} else if !q.cancelled.Load() {
			w.sample = 0
			it.tasks[0].run(w, it.index)
		}
		q.done.advance()
	}
}

// runSample adds to a sum over the batch only after the sample before it has. The cores fall into
// a staggered pipeline, and the sums need no copy for each thread.
func (e *executable) runSample(w *worker, it *item) {
	w.sample = it.index
	if e.plan.Samples < len(e.workers) {
		w.spaces[compile.Private] = e.device.private[w.sample].values
	}
	for i := range it.tasks {
		t := &it.tasks[i]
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
