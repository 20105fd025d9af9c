// Package train fits a model: it joins backbone, losses and optimiser into one program, and feeds
// it batches. All that is random is a function of the seed, the epoch or step, and the sample.
package train

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Loss is one term of the objective.
type Loss struct {
	Name    string
	Plugin  ports.Loss
	Options ports.Options
	Weight  float64
}

// lossOutput names the output that holds one loss before weighting.
func lossOutput(name string) string { return ports.OutputLoss + "/" + name }

// Objective is a backbone and its losses in one graph, differentiated.
type Objective struct {
	// Objective gives ports.OutputLoss, ports.OutputLogits and each lossOutput, and updates the
	// backbone's buffers. It has every parameter that a loss reaches.
	descent.Objective
	// EdgeLosses names the losses that read a teacher's labels.
	EdgeLosses []string
}

// NewObjective joins a backbone's training graph to the weighted sum of the losses.
func NewObjective(ctx context.Context, backbone graph.Program, losses []Loss) (Objective, error) {
	joined, edgeLosses, err := join(ctx, backbone, losses)
	if err != nil {
		return Objective{}, err
	}
	simple, err := compile.SimplifyForTraining(joined)
	if err != nil {
		return Objective{}, err
	}
	objective := Objective{descent.Objective{Program: simple, Parameters: map[string]*graph.Node{}, Gradients: map[string]*graph.Node{}}, edgeLosses}

	// As in PyTorch, a parameter that no loss reaches is left alone, while one that cancels out has
	// a gradient of zero and still decays. So the list comes from before the simplification.
	loss := simple.Outputs[ports.OutputLoss]
	var parameters []*graph.Node
	for _, old := range graph.Ancestry(joined.Outputs[ports.OutputLoss]) {
		if variable, ok := old.Op.(graph.Variable); ok && variable.Trainable {
			parameters = append(parameters, loss.Graph().Apply(variable, old.Shape))
		}
	}
	gradients, err := autodiff.Gradients(loss, parameters)
	if err != nil {
		return Objective{}, err
	}
	for i, parameter := range parameters {
		name := parameter.Op.(graph.Variable).Name
		objective.Parameters[name], objective.Gradients[name] = parameter, gradients[i]
	}
	return objective, nil
}

func join(ctx context.Context, backbone graph.Program, losses []Loss) (joined graph.Program, edgeLosses []string, err error) {
	if len(losses) == 0 {
		return joined, nil, ports.BadInput("training needs a loss with a weight above 0")
	}
	terms := make([]graph.Program, len(losses))
	for i, loss := range losses {
		if terms[i], err = loss.build(ctx, backbone.Outputs); err != nil {
			return joined, nil, err
		}
		if terms[i].Inputs()[ports.TargetEdges] != nil {
			edgeLosses = append(edgeLosses, loss.Name)
		}
	}
	if !slices.ContainsFunc(terms, func(term graph.Program) bool { return term.Inputs()[ports.OutputLogits] != nil }) {
		return joined, nil, ports.BadInput("no loss reads the logits, so the classifier would stay untrained: add one such as cross-entropy")
	}
	err = graph.Try(func() {
		g := graph.New()
		model := g.Import(backbone, nil)
		joined = graph.Program{Outputs: map[string]*graph.Node{ports.OutputLogits: model.Outputs[ports.OutputLogits]}, Updates: model.Updates}
		total := g.Scalar(0)
		for i, loss := range losses {
			term := g.Import(terms[i], model.Outputs).Outputs[ports.OutputLoss]
			joined.Outputs[lossOutput(loss.Name)] = term
			total = total.Add(term.Scale(loss.Weight))
		}
		joined.Outputs[ports.OutputLoss] = total
	})
	return joined, edgeLosses, err
}

// build fetches the loss's graph, and checks that the backbone and the host can feed it.
func (l Loss) build(ctx context.Context, outputs map[string]*graph.Node) (graph.Program, error) {
	shapes := map[string]graph.Shape{}
	for name, node := range outputs {
		shapes[name] = node.Shape
	}
	program, err := l.Plugin.Build(ctx, ports.LossRequest{Options: l.Options, Outputs: shapes})
	if err != nil {
		return graph.Program{}, err
	}
	if value := program.Outputs[ports.OutputLoss]; value == nil || !value.Shape.Equal(graph.Shape{1}) {
		return graph.Program{}, fmt.Errorf("loss %s has no output %q of shape [1]", l.Name, ports.OutputLoss)
	}
	if len(program.Variables()) > 0 {
		return graph.Program{}, fmt.Errorf("loss %s declares variables, which only a backbone may have", l.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(program.Inputs())) {
		if outputs[name] == nil && !slices.Contains([]string{ports.TargetClass, ports.TargetEdges, graph.NoiseInput}, name) {
			return graph.Program{}, ports.BadInput("loss %s reads the output %q, which the backbone lacks: remove the loss, or give it weight 0", l.Name, name)
		}
	}
	return program, nil
}
