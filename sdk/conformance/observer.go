package conformance

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

var observer = contract{
	trial: func(ctx context.Context, s subject) (any, error) {
		return s.observe(ctx, showing{numbers: []int{0, 1, 2}}, showing{numbers: []int{3}, grey: true})
	},
	remedy: "Return each layer that is asked for, finite, with a row for each picture and the shape that the outline gives. A call may have one picture, and grey ones.",
	// A GPU's libraries need not round alike twice.
	same:  func(a, b any) bool { return slices.EqualFunc(a.([][]float32), b.([][]float32), near) },
	alone: observeAlone,
}

// showing is the samples of one call.
type showing struct {
	numbers []int
	grey    bool
}

// observedValues bounds one call.
const observedValues = 1 << 24

// observe opens the model, and gives the first picture's values in each layer, for each showing in turn.
func (s subject) observe(ctx context.Context, showings ...showing) (rows [][]float32, err error) {
	plugin, err := s.plugins.Observer(ctx, s.name)
	if err != nil {
		return nil, err
	}
	responder, err := plugin.Open(ctx, s.options)
	if err != nil {
		return nil, err
	}
	defer responder.Close()
	outline := responder.Outline()
	for _, shown := range showings {
		var stack picture.Stack
		if stack.Reset(outline.Size, outline.Size, outline.Channels); shown.grey {
			stack.Channels = 1
		}
		for _, number := range shown.numbers[:min(len(shown.numbers), cmp.Or(outline.Batch, len(shown.numbers)))] {
			stack.Add(sample(number, outline.Size, outline.Size, stack.Channels))
		}
		for _, layers := range inCalls(outline.Layers) {
			arrays, err := responder.Respond(ctx, &stack, layers)
			if err != nil {
				return nil, err
			}
			for _, array := range arrays {
				rows = append(rows, slices.Clone(array.Row(0)))
			}
		}
	}
	return rows, nil
}

func inCalls(layers []ports.OutlineLayer) (calls [][]string) {
	values := observedValues
	for _, layer := range layers {
		size := graph.Shape(layer.Shape).Size()
		if values += size; values > observedValues {
			calls, values = append(calls, nil), size
		}
		calls[len(calls)-1] = append(calls[len(calls)-1], layer.Name)
	}
	return calls
}

func observeAlone(ctx context.Context, s subject) error {
	rows, err := s.observe(ctx, showing{numbers: []int{0, 1, 2}}, showing{numbers: []int{0}})
	if half := len(rows) / 2; err == nil && !slices.EqualFunc(rows[:half], rows[half:], near) {
		return advise(errors.New("the answer for a picture depends on the rest of its batch"), "Put the model in evaluation mode, and take no statistics over the batch.")
	}
	return err
}
