package train

import (
	"context"
	"math"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/ports"
)

const divergenceRemedy = "try a lower rate or smaller loss weights"

// Batch is the data of one step.
type Batch struct {
	// Images is [N, Size, Size, Channels], prepared.
	Images []float32
	// Classes is [N].
	Classes []float32
	// Edges is [N, Size, Size] in [0, 1]. It may be nil if no loss reads it.
	Edges []float32
}

// Outcome is what a step measured, before it changed the parameters.
type Outcome struct {
	// Loss is the weighted sum of Losses.
	Loss   float64
	Losses map[string]float64
	// Logits lasts until the next step.
	Logits ports.Array
}

// Stepper takes training steps on a model. It compiles one program for each batch size.
type Stepper struct {
	model     *model.Model
	losses    []Loss
	optimizer Optimizer
	seed      uint64
	taken     int
	state     model.State
	programs  map[int]*Compiled
}

// Compiled is the training step for one batch size.
type Compiled struct {
	*model.Program
	// EdgeLosses names the losses that read Batch.Edges.
	EdgeLosses []string
}

// NewStepper returns a stepper at step 0. The seed keys the dropout.
func NewStepper(m *model.Model, losses []Loss, optimizer Optimizer, seed uint64) *Stepper {
	return &Stepper{model: m, losses: losses, optimizer: optimizer, seed: seed, state: model.State{}, programs: map[int]*Compiled{}}
}

// Compile prepares the step for a batch size, unless that has been done. Step calls it as needed.
func (s *Stepper) Compile(ctx context.Context, batch int) (*Compiled, error) {
	if compiled := s.programs[batch]; compiled != nil {
		return compiled, nil
	}
	backbone, err := s.model.Graph(ctx, batch, true)
	if err != nil {
		return nil, err
	}
	objective, err := NewObjective(ctx, backbone.Program, s.losses)
	if err != nil {
		return nil, err
	}
	step, err := s.optimizer.Program(objective)
	if err != nil {
		return nil, err
	}
	program, err := s.model.Compile(ctx, step, s.state)
	if err != nil {
		return nil, err
	}
	s.programs[batch] = &Compiled{Program: program, EdgeLosses: objective.EdgeLosses}
	return s.programs[batch], nil
}

// Step runs forward, backward and the update, at the given learning rate.
func (s *Stepper) Step(ctx context.Context, batch Batch, rate float64) (Outcome, error) {
	compiled, err := s.Compile(ctx, len(batch.Classes))
	if err != nil {
		return Outcome{}, err
	}
	keys := make([]float32, 2*len(batch.Classes))
	graph.NoiseKeys(keys, s.seed, uint64(s.taken))
	inputs := map[string][]float32{
		ports.InputImage: batch.Images, ports.TargetClass: batch.Classes, ports.TargetEdges: batch.Edges, graph.NoiseInput: keys,
	}
	for name, value := range s.optimizer.Settings(s.taken, rate) {
		inputs[name] = []float32{float32(value)}
	}
	outputs, err := compiled.Run(ctx, inputs)
	if err != nil {
		return Outcome{}, err
	}
	s.taken++

	outcome := Outcome{Loss: float64(outputs[ports.OutputLoss].Values[0]), Losses: map[string]float64{}, Logits: outputs[ports.OutputLogits]}
	for _, loss := range s.losses {
		outcome.Losses[loss.Name] = float64(outputs[LossOutput(loss.Name)].Values[0])
	}
	if math.IsNaN(outcome.Loss) || math.IsInf(outcome.Loss, 0) {
		return Outcome{}, ports.BadInput("training diverged: the loss is %v at step %d, with learning rate %.3g; %s",
			outcome.Loss, s.taken, rate, divergenceRemedy)
	}
	return outcome, nil
}

// Close frees the programs and the optimiser's state.
func (s *Stepper) Close() {
	for _, compiled := range s.programs {
		compiled.Close()
	}
	clear(s.programs)
	s.model.Free(s.state)
}
