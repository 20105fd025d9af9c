package generator

import (
	"context"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Adam says how a Trainer lowers its loss.
type Adam struct {
	Beta1, Beta2 float64
	// Learns picks the parameters to change. Nil picks all.
	Learns func(name string) bool
	// Extend, if set, may add to the whole step, whose Updates hold the parameters' new values.
	Extend func(step graph.Program)
}

// Trainer takes steps that lower one loss.
type Trainer struct {
	variables *Variables
	program   *Program
	optimizer descent.Optimizer
	state     State
	keys      []float32
	seed      uint64
	taken     int
	// changed has the shape of each variable that a step updates, and scalars are the last step's.
	changed map[string]graph.Shape
	scalars map[string]float64
}

// NewTrainer has the host differentiate the program's ports.OutputLoss, and compiles the step.
func NewTrainer(ctx context.Context, job *sdk.GeneratorJob, variables *Variables, program graph.Program, adam Adam) (*Trainer, error) {
	parameters := program.Variables()
	maps.DeleteFunc(parameters, func(name string, node *graph.Node) bool {
		return !node.Op.(graph.Variable).Trainable || adam.Learns != nil && !adam.Learns(name)
	})
	program, err := job.Host.Differentiate(ctx, program, slices.Sorted(maps.Keys(parameters)))
	if err != nil {
		return nil, err
	}
	objective := descent.Objective{Program: program, Parameters: parameters, Gradients: map[string]*graph.Node{}}
	for name, old := range parameters {
		gradient := program.Outputs[ports.OutputGradient(name)]
		delete(program.Outputs, ports.OutputGradient(name))
		parameters[name], objective.Gradients[name] = gradient.Graph().Apply(old.Op, old.Shape), gradient
	}
	t := &Trainer{
		variables: variables, state: State{}, seed: job.Seed, changed: map[string]graph.Shape{},
		optimizer: descent.Optimizer{Name: descent.AdamW, Momentum: adam.Beta1, Beta2: adam.Beta2, Epsilon: 1e-8},
	}
	step, err := t.optimizer.Program(objective)
	if err != nil {
		return nil, err
	}
	if adam.Extend != nil {
		adam.Extend(step)
	}
	for name, update := range step.Updates {
		t.changed[name] = update.Shape
	}
	if keys := step.Inputs()[graph.NoiseInput]; keys != nil {
		t.keys = make([]float32, keys.Shape.Size())
	}
	if t.program, err = variables.Compile(ctx, step, t.state); err != nil {
		variables.Free(t.state)
		return nil, err
	}
	return t, nil
}

// Step runs the program on the inputs and updates the parameters. The outputs last until the next step.
func (t *Trainer) Step(ctx context.Context, inputs map[string][]float32, rate float64) (map[string]ports.Array, error) {
	graph.NoiseKeys(t.keys, t.seed, uint64(t.taken))
	all := map[string][]float32{graph.NoiseInput: t.keys}
	maps.Copy(all, inputs)
	for name, value := range t.optimizer.Settings(t.taken, rate) {
		all[name] = []float32{float32(value)}
	}
	outputs, err := t.program.Run(ctx, all)
	if err != nil {
		return nil, err
	}
	t.taken++
	t.scalars = map[string]float64{"rate": rate}
	for name, output := range outputs {
		if len(output.Values) == 1 {
			t.scalars[name] = float64(output.Values[0])
		}
	}
	if loss := outputs[ports.OutputLoss]; !loss.Finite() {
		return nil, ports.BadInput("training diverged: the loss is %v at step %d, with learning rate %.3g; try a lower rate", loss.Values[0], t.taken, rate)
	}
	return outputs, nil
}

// Close frees the program and Adam's moments.
func (t *Trainer) Close() {
	t.program.Close()
	t.variables.Free(t.state)
}
