package bound

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// State holds variables that programs keep beside the shared ones, such as an optimiser's momentum.
// Each starts at zero.
type State map[string]ports.Tensor

// Free releases the state's tensors.
func (v *Variables) Free(state State) { free(v.compute, state) }

// Program is a compiled graph, bound to variables and to inputs and outputs of its own.
type Program struct {
	// Input is how FeedPictures prepares pictures.
	Input picture.Preparation

	compute    ports.Compute
	executable ports.Executable
	bindings   ports.Bindings
	outputs    map[string]ports.Array
	ownBytes   int64
	// feeders are the programs that write this one's inputs, and fed names those inputs.
	feeders map[any]*Program
	fed     map[string]bool
}

// Compile binds a program to the variables. Any others that it reads are kept in state.
func (v *Variables) Compile(ctx context.Context, program graph.Program, state State) (*Program, error) {
	p, err := newProgram(ctx, v.compute, program)
	if err != nil {
		return nil, err
	}
	p.bindings.Variables = maps.Clone(v.variables)
	if err := p.bind(program, state); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

const bytesPerValue = 4

// newProgram compiles a program and gives it tensors for its inputs.
func newProgram(ctx context.Context, compute ports.Compute, program graph.Program) (*Program, error) {
	executable, err := compute.Compile(ctx, program)
	if err != nil {
		return nil, err
	}
	p := &Program{
		compute: compute, executable: executable, bindings: ports.Bindings{Inputs: State{}, Outputs: State{}},
		outputs: map[string]ports.Array{}, feeders: map[any]*Program{}, fed: map[string]bool{},
	}
	for name, node := range program.Inputs() {
		p.ownBytes += bytesPerValue * int64(node.Shape.Size())
		if p.bindings.Inputs[name], err = compute.Allocate(node.Shape); err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

func (p *Program) bind(program graph.Program, state State) (err error) {
	for name, node := range program.Variables() {
		p.ownBytes += bytesPerValue * int64(node.Shape.Size())
		if p.bindings.Variables[name] != 0 {
			continue
		}
		if state[name] == 0 {
			if state[name], err = p.compute.Allocate(node.Shape); err != nil {
				return err
			}
		}
		p.bindings.Variables[name] = state[name]
	}
	for name, node := range program.Outputs {
		p.ownBytes += bytesPerValue * int64(node.Shape.Size())
		if p.bindings.Outputs[name], err = p.compute.Allocate(node.Shape); err != nil {
			return err
		}
		p.outputs[name] = ports.Array{Shape: node.Shape.Clone(), Values: make([]float32, node.Shape.Size())}
	}
	return nil
}

// Run uploads the inputs that the program reads, unless they were left out for having been fed on
// the device. Then it runs the program and downloads its outputs. The next run overwrites them.
func (p *Program) Run(ctx context.Context, inputs map[string][]float32) (map[string]ports.Array, error) {
	return p.RunWithout(ctx, inputs)
}

// RunWithout is Run that does not download some outputs, which keep their last values.
func (p *Program) RunWithout(ctx context.Context, inputs map[string][]float32, unwanted ...string) (map[string]ports.Array, error) {
	for name, tensor := range p.bindings.Inputs {
		if inputs[name] == nil && p.fed[name] {
			continue
		}
		if err := p.compute.Upload(tensor, inputs[name]); err != nil {
			return nil, fmt.Errorf("input %q: %w", name, err)
		}
	}
	if err := p.executable.Run(ctx, p.bindings); err != nil {
		return nil, err
	}
	for name, tensor := range p.bindings.Outputs {
		if slices.Contains(unwanted, name) {
			continue
		}
		if err := p.compute.Download(tensor, p.outputs[name].Values); err != nil {
			return nil, err
		}
	}
	return p.outputs, nil
}

// Keep lets later runs leave out an input, which then has the values that it was last given.
func (p *Program) Keep(input string) { p.fed[input] = true }

// Bytes is the device memory that a run needs, variables included.
func (p *Program) Bytes() int64 { return p.ownBytes + p.executable.WorkingBytes() }

// Close frees all but the variables.
func (p *Program) Close() {
	for _, feeder := range p.feeders {
		feeder.Close()
	}
	p.executable.Close()
	free(p.compute, p.bindings.Inputs)
	free(p.compute, p.bindings.Outputs)
}
