package train

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Batch is the data of one step.
type Batch struct {
	// Pictures are packed by a model.Packer.
	Pictures picture.Stack
	// Flips is 1 where a picture and its edge label are to be mirrored, and otherwise 0.
	Flips   []uint8
	Classes []float32
	// Edges has the teacher's labels. It may be empty if no loss reads them.
	Edges picture.Stack
}

// Outcome is what a step measured, before it changed the parameters.
type Outcome struct {
	// Loss is the weighted sum of Losses.
	Loss float64
	// Losses and Logits last until the next step.
	Losses map[string]float64
	Logits ports.Array
}

// Stepper takes training steps on a model. It compiles one program for each batch size.
type Stepper struct {
	model     *model.Model
	losses    []Loss
	optimizer descent.Optimizer
	seed      uint64
	taken     int
	// isTorn is set if a step failed half way, so that the variables are of no step.
	isTorn   bool
	state    bound.State
	shapes   map[string]graph.Shape
	programs map[int]*Compiled
	// These are written afresh in each step.
	inputs   map[string][]float32
	measured map[string]float64
}

// Compiled is the training step for one batch size.
type Compiled struct {
	*bound.Program
	// EdgeLosses names the losses that read Batch.Edges.
	EdgeLosses []string
}

// NewStepper returns a stepper at step 0. The seed keys the dropout.
func NewStepper(m *model.Model, losses []Loss, optimizer descent.Optimizer, seed uint64) *Stepper {
	return &Stepper{
		model: m, losses: losses, optimizer: optimizer, seed: seed, state: bound.State{}, programs: map[int]*Compiled{},
		shapes: map[string]graph.Shape{}, inputs: map[string][]float32{}, measured: map[string]float64{},
	}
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
	step, err := s.optimizer.Program(objective.Objective)
	if err != nil {
		return nil, err
	}
	program, err := s.model.Compile(ctx, step, s.state)
	if err != nil {
		return nil, err
	}
	for name, variable := range step.Variables() {
		s.shapes[name] = variable.Shape
	}
	s.programs[batch] = &Compiled{Program: program, EdgeLosses: objective.EdgeLosses}
	return s.programs[batch], nil
}

// Step prepares a batch on the device, and runs Update on it.
func (s *Stepper) Step(ctx context.Context, batch *Batch, rate float64) (Outcome, error) {
	compiled, err := s.Compile(ctx, len(batch.Classes))
	if err == nil {
		err = compiled.FeedPictures(ctx, &batch.Pictures, batch.Flips)
	}
	if err == nil && len(compiled.EdgeLosses) > 0 {
		err = compiled.FeedEdges(ctx, &batch.Edges, batch.Flips)
	}
	if err != nil {
		return Outcome{}, err
	}
	return s.Update(ctx, map[string][]float32{ports.TargetClass: batch.Classes}, rate)
}

// Update runs forward, backward and the update, at the given learning rate. It is given
// ports.TargetClass, and any image and target that is not on the device yet, prepared.
func (s *Stepper) Update(ctx context.Context, given map[string][]float32, rate float64) (Outcome, error) {
	count := len(given[ports.TargetClass])
	compiled, err := s.Compile(ctx, count)
	if err != nil {
		return Outcome{}, err
	}
	s.inputs[ports.InputImage], s.inputs[ports.TargetEdges] = nil, nil
	maps.Copy(s.inputs, given)
	s.inputs[graph.NoiseInput] = resized(s.inputs[graph.NoiseInput], 2*count)
	graph.NoiseKeys(s.inputs[graph.NoiseInput], s.seed, uint64(s.taken))
	for name, value := range s.optimizer.Settings(s.taken, rate) {
		s.inputs[name] = append(s.inputs[name][:0], float32(value))
	}
	outputs, err := compiled.Run(ctx, s.inputs)
	if err != nil {
		s.isTorn = !errors.Is(err, context.Canceled)
		return Outcome{}, err
	}
	s.taken++

	outcome := Outcome{Loss: float64(outputs[ports.OutputLoss].Values[0]), Losses: s.measured, Logits: outputs[ports.OutputLogits]}
	for _, loss := range s.losses {
		outcome.Losses[loss.Name] = float64(outputs[lossOutput(loss.Name)].Values[0])
	}
	return outcome, checkLosses(outcome, s.taken, rate)
}

// stateNames lists the optimiser's variables.
func (s *Stepper) stateNames() []string { return slices.Sorted(maps.Keys(s.state)) }

func (s *Stepper) setState(name string, values []float32) error {
	return s.model.SetState(s.state, name, values)
}

// reset takes the optimiser back to step 0.
func (s *Stepper) reset() error {
	s.taken = 0
	for name := range s.state {
		if err := s.setState(name, make([]float32, s.shapes[name].Size())); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the programs and the optimiser's state.
func (s *Stepper) Close() {
	for _, compiled := range s.programs {
		compiled.Close()
	}
	clear(s.programs)
	s.model.Free(s.state)
}
