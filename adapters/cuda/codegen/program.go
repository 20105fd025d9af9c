// Package codegen turns a program into what a GPU runs: CUDA C kernels with their shapes built
// in, and matrix products for cuBLAS. It needs no GPU and no CUDA library.
package codegen

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/compile/convolve"
	"github.com/percept-vision/percept/core/graph"
)

// Scratch is the space of partial sums, which last for one step.
const Scratch compile.Space = -1

// MostElements keeps every index, and every thread's number, within an int32.
const MostElements = math.MaxInt32 - 1<<20

// ErrTooLarge means that the batch must be cut into more parts.
var ErrTooLarge = errors.New("a tensor has more than 2³¹ elements")

// Program is a plan with commands for each of its stages.
type Program struct {
	*compile.Plan
	Commands [][]Command
	// ScratchSize counts the elements of the Scratch space.
	ScratchSize int
}

// Command is one call to the GPU: a kernel, a matrix product or, with neither, the zeroing of its
// one argument.
type Command struct {
	// Label names the kind of work, for profiles and errors.
	Label   string
	Kernel  *Kernel
	Product *Product
	Args    []Arg
	// FirstOnly leaves it out for all but the first part of the batch.
	FirstOnly bool
}

// Arg is a tensor that a command reads or writes.
type Arg struct {
	compile.Place
	Size int
}

func argOf(operand compile.Operand) Arg { return Arg{operand.Place, operand.Shape.Size()} }

func (a Arg) from(offset int) Arg {
	a.Offset, a.Size = a.Offset+offset, a.Size-offset
	return a
}

// Generate plans a program with its batch cut into a number of parts, which run one after another.
func Generate(program graph.Program, parts int) (*Program, error) {
	plan, err := compile.New(program, compile.Target{Lower: lowering(program), Samples: parts, Serial: true})
	if err != nil {
		return nil, err
	}
	p := &Program{Plan: plan, Commands: make([][]Command, len(plan.Stages))}
	for i, stage := range plan.Stages {
		for _, step := range slices.Concat(stage.Waves...) {
			commands, err := commandsFor(step)
			if err != nil {
				return nil, err
			}
			p.Commands[i] = append(p.Commands[i], commands...)
		}
	}
	for _, command := range slices.Concat(p.Commands...) {
		for _, arg := range command.Args {
			if arg.Size > MostElements {
				return nil, ErrTooLarge
			}
			if arg.Space == Scratch {
				p.ScratchSize = max(p.ScratchSize, arg.Offset+arg.Size)
			}
		}
	}
	return p, nil
}

func lowering(program graph.Program) graph.Rule {
	multiply := func(p convolve.Product, shape graph.Shape, a, b *graph.Node) *graph.Node {
		return a.Graph().Apply(p, shape, a, b)
	}
	convolutions := convolve.NewLowering(program, multiply, false)
	return func(_ *graph.Graph, old *graph.Node, in []*graph.Node) *graph.Node {
		if _, ok := old.Op.(graph.Conv); !ok {
			return nil
		}
		return convolutions.Lower(old, in)
	}
}

func commandsFor(step *compile.Step) ([]Command, error) {
	// Every part of the batch adds to a sum, which starts at zero.
	var commands []Command
	for _, out := range step.Out {
		if out.Summed {
			commands = append(commands, Command{Label: "zero", Args: []Arg{argOf(out)}, FirstOnly: true})
		}
	}
	switch op := step.Op.(type) {
	case nil:
		return append(commands, loop(step)...), nil
	case graph.MatMul:
		return append(commands, products(convolve.Product{MatMul: op}, step)...), nil
	case convolve.Product:
		return append(commands, products(op, step)...), nil
	case convolve.Depthwise:
		return append(commands, depthwise(op.Conv, step)...), nil
	case convolve.Patches:
		return []Command{patches(op, step)}, nil
	case convolve.Tiles:
		return []Command{tiles(op, step)}, nil
	case graph.Gather:
		return []Command{gather(op, step)}, nil
	case graph.Scatter:
		return scatter([]graph.Scatter{op}, step), nil
	case graph.Concat:
		return scatter(op.Places(step.InputShapes(), step.Out[0].Shape), step), nil
	case graph.Random:
		return []Command{noise(op, step)}, nil
	case graph.Solve:
		return []Command{solve(step)}, nil
	default:
		return nil, fmt.Errorf("the GPU has no kernel for %T", op)
	}
}

func noise(op graph.Random, step *compile.Step) Command {
	out := step.Out[0].Shape
	return instance("noise", step, constants{"Threads": out.Size(), "Size": out.Size() / out[0], "Site": int(int32(op.Site))})
}
