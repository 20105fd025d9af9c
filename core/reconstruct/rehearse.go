package reconstruct

import (
	"context"
	"errors"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// errCannotStop ends the rehearsal of a generator that does not heed MostSteps.
var errCannotStop = errors.New("the generator cannot stop early")

// Rehearse takes one step of a lesson on a few of its pictures, and gives the whole lesson's needs.
// The weights have no Tensors if the generator cannot stop early.
func (s Studio) Rehearse(ctx context.Context, lesson Lesson) (ports.TrainedGenerator, ports.Needs, error) {
	const few, bytesPerValue = 64, 4
	count := len(lesson.Pictures.Names)
	lesson.Pictures, lesson.isRehearsal = Some(lesson.Pictures, lists.Spread(count, few)), true
	trained, err := s.Train(ctx, lesson)
	if errors.Is(err, errCannotStop) {
		return ports.TrainedGenerator{}, ports.Needs{}, nil
	} else if err != nil {
		return ports.TrainedGenerator{}, ports.Needs{}, err
	}
	var weights int64
	for _, shape := range trained.Tensors.Shapes() {
		weights += bytesPerValue * int64(graph.Shape(shape).Size())
	}
	// A state has Adam's two moments too. It passes through memory, and is on disk twice while it is replaced.
	state := 3 * weights
	cache := bytesPerValue * min(int64(count)*int64(trained.Layer.Units()), cachedValues)
	return trained.TrainedGenerator, ports.Needs{MemoryBytes: cache + state, Results: weights, Resuming: 2 * state}, nil
}
