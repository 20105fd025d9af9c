package ridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

type tensor struct {
	handle ports.Tensor
	shape  graph.Shape
}

// steps is some work on the device. After an error it does nothing more.
type steps struct {
	ctx    context.Context
	device ports.Compute
	made   []tensor
	err    error
}

func (s *steps) allocate(shape ...int) tensor {
	t := tensor{shape: shape}
	if s.err == nil {
		t.handle, s.err = s.device.Allocate(shape)
		s.made = append(s.made, t)
	}
	return t
}

func (s *steps) upload(values []float32, shape ...int) tensor {
	t := s.allocate(shape...)
	if s.err == nil {
		s.err = s.device.Upload(t.handle, values)
	}
	return t
}

// compute runs a formula on whole tensors.
func (s *steps) compute(formula func(in []*graph.Node) *graph.Node, inputs ...tensor) tensor {
	if s.err != nil {
		return tensor{}
	}
	g, nodes, bound := graph.New(), make([]*graph.Node, len(inputs)), map[string]ports.Tensor{}
	for i, input := range inputs {
		name := fmt.Sprint(i)
		nodes[i], bound[name] = g.Apply(graph.Input{Name: name}, input.shape), input.handle
	}
	result := formula(nodes)
	var program ports.Executable
	if program, s.err = s.device.Compile(s.ctx, graph.Program{Outputs: map[string]*graph.Node{"result": result}}); s.err != nil {
		return tensor{}
	}
	defer program.Close()
	t := s.allocate(result.Shape...)
	if s.err == nil {
		s.err = program.Run(s.ctx, ports.Bindings{Inputs: bound, Outputs: map[string]ports.Tensor{"result": t.handle}})
	}
	return t
}

// keep ends the work, and frees all but one tensor.
func (s *steps) keep(kept tensor) (tensor, error) {
	if s.err != nil {
		kept = tensor{}
	}
	for _, t := range s.made {
		if t.handle != kept.handle {
			s.device.Free(t.handle)
		}
	}
	return kept, s.err
}

// download ends the work, and returns a tensor's values in the buffer if they fit.
func (s *steps) download(t tensor, buffer []float32) ([]float32, error) {
	if s.err == nil {
		buffer = resized(buffer, t.shape.Size())
		s.err = s.device.Download(t.handle, buffer)
	}
	_, err := s.keep(tensor{})
	return buffer, err
}

func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }
