package model

import (
	"context"
	"fmt"
	"strings"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// batchSizes make up any number of pictures with no padding and few compilations.
var batchSizes = []int{fullBatch, 8, 1}

const fullBatch = 32

// Observer is a ports.Observer, ports.FigureObserver and ports.Explainer that runs a model as its variables stand.
type Observer struct {
	model    *Model
	programs map[request]*bound.Program
	packer   *Packer
	stack    picture.Stack
}

type request struct {
	batch int
	// Either names lists outputs and layers, or explained is the layer of a Grad-CAM.
	names, explained string
}

// NewObserver returns an observer of the model, which must outlive it.
func NewObserver(m *Model) *Observer {
	return &Observer{model: m, programs: map[request]*bound.Program{}, packer: NewPacker(m.input)}
}

// Classes implements ports.Observer.
func (o *Observer) Classes() []string { return o.model.spec.Classes }

// Size implements ports.Observer.
func (o *Observer) Size() int { return o.model.input.Size }

// Observe implements ports.Observer.
func (o *Observer) Observe(ctx context.Context, pictures []picture.Picture, names ...string) (map[string]ports.Array, error) {
	return inBatches(len(pictures), func(start, batch int) (map[string]ports.Array, error) {
		program, err := o.program(ctx, batch, names...)
		if err != nil {
			return nil, err
		}
		outputs, err := o.run(ctx, program, pictures[start:][:batch], nil)
		if !outputs[ports.OutputLogits].Finite() {
			return nil, ports.BadInput("backbone %s: the model's logits are not finite: its weights are damaged, its training diverged, or the plugin is at fault", o.model.spec.Backbone)
		}
		return outputs, err
	})
}

// inBatches joins the outputs of runs that make up the total.
func inBatches(total int, run func(start, batch int) (map[string]ports.Array, error)) (map[string]ports.Array, error) {
	joined, start := map[string]ports.Array{}, 0
	for _, batch := range batchSizes {
		for ; start+batch <= total; start += batch {
			outputs, err := run(start, batch)
			if err != nil {
				return nil, err
			}
			for name, output := range outputs {
				if output.Shape[0] != batch {
					return nil, fmt.Errorf("%q has shape %v, with no row for each of %d pictures", name, output.Shape, batch)
				}
				all, started := joined[name]
				if !started {
					all.Shape = append([]int{total}, output.Shape[1:]...)
					all.Values = make([]float32, 0, len(output.Values)/batch*total)
				}
				all.Values = append(all.Values, output.Values...)
				joined[name] = all
			}
		}
	}
	return joined, nil
}

func (o *Observer) run(ctx context.Context, program *bound.Program, pictures []picture.Picture, inputs map[string][]float32) (map[string]ports.Array, error) {
	o.packer.Pack(&o.stack, pictures)
	if err := program.FeedPictures(ctx, &o.stack, nil); err != nil {
		return nil, err
	}
	return program.Run(ctx, inputs)
}

func (o *Observer) program(ctx context.Context, batch int, names ...string) (*bound.Program, error) {
	return o.compiled(request{batch: batch, names: strings.Join(names, "\n")}, func() (*bound.Program, error) { return o.model.Inference(ctx, batch, names...) })
}

func (o *Observer) compiled(key request, compile func() (*bound.Program, error)) (*bound.Program, error) {
	if o.programs[key] == nil {
		program, err := compile()
		if err != nil {
			return nil, err
		}
		o.programs[key] = program
	}
	return o.programs[key], nil
}

// Close frees the compiled programs. The observer compiles them again if it is used again.
func (o *Observer) Close() {
	for _, program := range o.programs {
		program.Close()
	}
	clear(o.programs)
}
