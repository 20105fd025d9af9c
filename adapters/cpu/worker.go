package cpu

import (
	"sync"

	"github.com/percept-vision/percept/core/compile"
)

// worker is one thread's view of a run.
type worker struct {
	index  int
	jobs   chan *executable
	spaces [][]float32
	sample int
	// turn is set while a part runs that adds to a sum over the batch.
	turn *gate
	// scratch belongs to the part that is running.
	scratch memory
	// slots holds the addresses of a loop's values.
	slots []*float32
}

func (w *worker) serve(running *sync.WaitGroup) {
	for job := range w.jobs {
		job.work(w)
		running.Done()
	}
}

// data returns the memory from the start of an operand.
func (w *worker) data(place compile.Place) []float32 {
	return w.spaces[place.Space][place.Offset+w.sample*place.SampleStride:]
}

// adds reports whether an output is to hold the sum of earlier samples too.
func (w *worker) adds(out compile.Operand) bool { return out.Summed && w.sample > 0 }

// awaitTurn must come before a part touches a sum over the batch. The later it does, the more of
// the part runs beside the sample before.
func (w *worker) awaitTurn() {
	if w.turn != nil {
		w.turn.await(w.sample)
	}
}

func (w *worker) passTurn() {
	if w.awaitTurn(); w.turn != nil {
		w.turn.advance(1)
		w.turn = nil
	}
}
