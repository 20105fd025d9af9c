package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

var backbone = contract{
	trial:  buildModels,
	remedy: "Take the first axis of every output and layer from net.Batch, and the logits' second from net.Classes. Let no variable's shape depend on the batch or the mode.",
	runs:   runModel, gradients: trainModel, alone: inferAlone,
}

const classes, batch = 10, 3

func (s subject) model(ctx context.Context, batch, classes int, training bool) (ports.Model, error) {
	plugin, err := s.plugins.Backbone(ctx, s.name)
	if err != nil {
		return ports.Model{}, err
	}
	model, err := plugin.Build(ctx, ports.BackboneRequest{Options: s.options, Batch: batch, Classes: classes, Training: training})
	if err != nil {
		return model, fmt.Errorf("with a batch of %d, %d classes and training %v: %w", batch, classes, training, err)
	}
	return model, nil
}

func buildModels(ctx context.Context, s subject) (any, error) {
	var answer []any
	shapes := map[string]graph.Shape{}
	for _, mode := range []ports.BackboneRequest{{Batch: batch, Training: true}, {Batch: batch}, {Batch: 1}} {
		model, err := s.model(ctx, mode.Batch, classes, mode.Training)
		if err != nil {
			return nil, err
		}
		for name, node := range model.Variables() {
			if earlier, seen := shapes[name]; seen && !earlier.Equal(node.Shape) {
				return nil, fmt.Errorf("the variable %q has the shape %v in one graph, and %v in another", name, earlier, node.Shape)
			}
			shapes[name] = node.Shape
		}
		for name, node := range visible(model).Outputs {
			if node.Shape[0] != mode.Batch {
				return nil, fmt.Errorf("%q has the shape %v for a batch of %d", name, node.Shape, mode.Batch)
			}
		}
		answer = append(answer, model.Input, fingerprint(model.Outputs, model.Updates, model.Layers))
	}
	_, err := s.model(ctx, 2, 2*classes+1, false)
	return answer, err
}

// visible computes all that a user can ask for.
func visible(model ports.Model) graph.Program {
	named := maps.Clone(model.Layers)
	maps.Copy(named, model.Outputs)
	return graph.Program{Outputs: named}
}

// images prepares the samples of these numbers.
func images(model ports.Model, numbers ...int) map[string][]float32 {
	var values []float32
	input := model.Input
	for _, number := range numbers {
		for i, level := range sample(number, input.Size, input.Size, input.Channels).Pixels {
			values = append(values, float32((float64(level)/255-input.Mean[i%input.Channels])/input.Deviation[i%input.Channels]))
		}
	}
	return map[string][]float32{ports.InputImage: values}
}

const guardRemedy = "Keep the arguments of Log, Sqrt and Div away from 0, and those of Exp small, where a picture is flat too."

func runModel(ctx context.Context, s subject) error {
	model, err := s.model(ctx, batch, classes, false)
	if err != nil {
		return err
	}
	c, err := s.compile(ctx, visible(model))
	if err != nil {
		return err
	}
	defer c.close()
	outputs, err := c.run(ctx, images(model, 0, 1, 2))
	if name, found := firstNotFinite(outputs); found {
		return advise(fmt.Errorf("with the first weights, %q holds NaN or an infinity", name), guardRemedy)
	}
	if slices.ContainsFunc(outputs[ports.OutputEdges].Values, func(value float32) bool { return value < 0 || value > 1 }) {
		return advise(errors.New("the edges are not all between 0 and 1"), "They are probabilities: end with Sigmoid.")
	}
	return err
}

// reached has the nodes at which the outputs' gradients arrive.
func reached(outputs map[string]*graph.Node) map[*graph.Node]bool {
	nodes := map[*graph.Node]bool{}
	for _, output := range outputs {
		nodes[output] = true
	}
	for _, node := range slices.Backward(graph.Program{Outputs: outputs}.Nodes()) {
		for _, input := range node.Inputs {
			nodes[input] = nodes[input] || nodes[node] && node.PassesGradient()
		}
	}
	return nodes
}

// gradientsOf is a program with an output for each of the leaves, under its name.
func gradientsOf(objective *graph.Node, leaves map[string]*graph.Node) (graph.Program, error) {
	names, program := slices.Sorted(maps.Keys(leaves)), graph.Program{Outputs: map[string]*graph.Node{}}
	nodes := make([]*graph.Node, len(names))
	for i, name := range names {
		nodes[i] = leaves[name]
	}
	gradients, err := autodiff.Gradients(objective, nodes)
	for i, gradient := range gradients {
		program.Outputs[names[i]] = gradient
	}
	return program, err
}

func trainModel(ctx context.Context, s subject) error {
	model, err := s.model(ctx, batch, classes, true)
	if err != nil {
		return err
	}
	g := graph.New()
	own := g.Import(graph.Program{Outputs: model.Outputs}, nil)
	parameters, arrives := own.Variables(), reached(own.Outputs)
	maps.DeleteFunc(parameters, func(_ string, node *graph.Node) bool { return !node.Op.(graph.Variable).Trainable })
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if !arrives[parameters[name]] {
			return advise(fmt.Errorf("no gradient reaches the parameter %q, so it would never learn", name),
				"Comparisons and Detach pass none. Join it to an output by other operations, or make it a Buffer.")
		}
	}
	if len(parameters) == 0 {
		return skip{errors.New("the model has no parameters")}
	}
	// Random weights keep the terms from cancelling, as a softmax's would.
	objective := g.Scalar(0)
	for _, output := range own.Roots() {
		objective = objective.Add(output.Mul(g.Uniform(output.Shape...)).MeanAll())
	}
	program, err := gradientsOf(objective, parameters)
	if err != nil {
		return err
	}
	c, err := s.compile(ctx, program)
	if err != nil {
		return err
	}
	defer c.close()
	gradients, err := c.run(ctx, images(model, 0, 1, 2))
	if name, found := firstNotFinite(gradients); found {
		return advise(fmt.Errorf("in the first step, the gradient of %q holds NaN or an infinity", name), guardRemedy)
	}
	if err == nil && !slices.ContainsFunc(slices.Collect(maps.Values(gradients)), func(gradient ports.Array) bool { return !isZero(gradient) }) {
		return advise(errors.New("in the first step every gradient is 0, so training would change nothing"), "Start the weights at random, and look for a layer that is always 0 or saturated.")
	}
	return err
}

func inferAlone(ctx context.Context, s subject) error {
	const remedy = "Use dropout, and statistics of the batch, only if net.Training is set."
	model, err := s.model(ctx, batch, classes, false)
	if err != nil {
		return err
	}
	if visible(model).Inputs()[graph.NoiseInput] != nil {
		return advise(errors.New("the graph for inference draws random numbers"), remedy)
	}
	c, err := s.compile(ctx, graph.Program{Outputs: model.Outputs})
	if err != nil {
		return err
	}
	defer c.close()
	if err := c.stir(); err != nil {
		return err
	}
	var logits [][]float32
	for place, numbers := range [][]int{{0, 1, 2}, {3, 0, 4}} {
		outputs, err := c.run(ctx, images(model, numbers...))
		if err != nil {
			return err
		}
		logits = append(logits, slices.Clone(outputs[ports.OutputLogits].Row(place)))
	}
	if !near(logits[0], logits[1]) {
		return advise(errors.New("in inference, a picture's logits depend on the rest of its batch"), remedy+" Reduce and reshape within a sample, never across axis 0.")
	}
	return nil
}
