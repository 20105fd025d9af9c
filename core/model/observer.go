package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// batchSizes make up any number of pictures with no padding and few compilations.
var batchSizes = []int{32, 8, 1}

// Observer is a ports.Observer that runs a model as its variables stand.
type Observer struct {
	model    *Model
	programs map[request]*Program
	images   []float32
}

type request struct {
	batch int
	names string
}

// NewObserver returns an observer of the model, which must outlive it.
func NewObserver(m *Model) *Observer {
	return &Observer{model: m, programs: map[request]*Program{}}
}

// Classes implements ports.Observer.
func (o *Observer) Classes() []string { return o.model.spec.Classes }

// Size implements ports.Observer.
func (o *Observer) Size() int { return o.model.input.Size }

// Observe implements ports.Observer.
func (o *Observer) Observe(ctx context.Context, pictures []picture.Picture, names ...string) (map[string]ports.Array, error) {
	observed, total := map[string]ports.Array{}, len(pictures)
	for _, batch := range batchSizes {
		for ; len(pictures) >= batch; pictures = pictures[batch:] {
			outputs, err := o.run(ctx, pictures[:batch], names)
			if err != nil {
				return nil, err
			}
			for name, output := range outputs {
				if output.Shape[0] != batch {
					return nil, fmt.Errorf("%q has shape %v, with no row for each of %d pictures", name, output.Shape, batch)
				}
				all, started := observed[name]
				if !started {
					all.Shape = append([]int{total}, output.Shape[1:]...)
					all.Values = make([]float32, 0, len(output.Values)/batch*total)
				}
				all.Values = append(all.Values, output.Values...)
				observed[name] = all
			}
		}
	}
	return observed, nil
}

func (o *Observer) run(ctx context.Context, pictures []picture.Picture, names []string) (map[string]ports.Array, error) {
	key := request{len(pictures), strings.Join(names, "\n")}
	if o.programs[key] == nil {
		program, err := o.model.Inference(ctx, key.batch, names...)
		if err != nil {
			return nil, err
		}
		o.programs[key] = program
	}
	input := o.model.input
	o.images = slices.Grow(o.images[:0], key.batch*input.Len())[:key.batch*input.Len()]
	for i, p := range pictures {
		input.Write(o.images[i*input.Len():], p, false)
	}
	return o.programs[key].Run(ctx, map[string][]float32{ports.InputImage: o.images})
}

// Close frees the compiled programs. The observer compiles them again if it is used again.
func (o *Observer) Close() {
	for _, program := range o.programs {
		program.Close()
	}
	clear(o.programs)
}
