package parity

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

func (s subject) evaluate(t *testing.T, program graph.Program, step int, variables map[string][]float64) (outputs, updates map[string][]float64) {
	inputs := widen(s.inputs(step), func(values []float32) []float32 { return values })
	for name, value := range s.optimizer.Settings(step, s.Rate) {
		inputs[name] = []float64{value}
	}
	outputs, updates, err := autodiff.Evaluate(program, inputs, variables)
	if err != nil {
		t.Fatal(err)
	}
	return outputs, updates
}

func TestReferenceAsWritten(t *testing.T) {
	s, g := newICPNet(t, "small"), graph.New()
	program, loss := g.Import(s.backbone, nil), g.Scalar(0)
	shapes := map[string]graph.Shape{}
	for name, node := range program.Outputs {
		shapes[name] = node.Shape
	}
	for _, term := range s.losses {
		built := must(term.Plugin.Build(t.Context(), ports.LossRequest{Outputs: shapes}))(t)
		loss = loss.Add(g.Import(built, program.Outputs).Outputs[ports.OutputLoss].Scale(term.Weight))
	}
	parameters := slices.Collect(maps.Values(program.Variables()))
	for i, node := range must(autodiff.Gradients(loss, parameters))(t) {
		program.Outputs[gradient+parameters[i].Op.(graph.Variable).Name] = node
	}
	program.Outputs[ports.OutputLoss] = loss
	got, _ := s.evaluate(t, program, 0, widenArrays(s.parameters))
	s.compare(t, got, referenceBound, ports.OutputLogits, ports.OutputEdges, ports.OutputLoss, gradient)
}

func TestReferenceSimplified(t *testing.T) {
	s := newICPNet(t, "small")
	got, _ := s.evaluate(t, must(compile.Simplify(s.backbone))(t), 0, widenArrays(s.parameters))
	s.compare(t, got, referenceBound, ports.OutputLogits, ports.OutputEdges)
	got, _ = s.evaluate(t, s.gradients(t), 0, widenArrays(s.parameters))
	s.compare(t, got, referenceBound, ports.OutputLoss, gradient)
}

func TestReferenceSteps(t *testing.T) {
	s := newICPNet(t, "small")
	program := must(s.optimizer.Program(must(train.NewObjective(t.Context(), s.backbone, s.losses))(t).Objective))(t)
	variables, got := map[string][]float64{}, map[string][]float64{}
	for name, node := range program.Variables() {
		variables[name] = make([]float64, node.Shape.Size())
	}
	maps.Copy(variables, widenArrays(s.parameters))
	for step := range s.Steps {
		outputs, updates := s.evaluate(t, program, step, variables)
		got[fmt.Sprint(stepLoss, step)] = outputs[ports.OutputLoss]
		maps.Copy(variables, updates)
	}
	s.recordChange(got, variables)
	s.compare(t, got, referenceBound, stepLoss, change)
}
