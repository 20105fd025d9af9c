package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// The input and outputs of a Grad-CAM program.
const (
	// camClasses is [N, Classes], with a 1 at each picture's class.
	camClasses = "gradcam/classes"
	camMaps    = "maps"
	// camStranded is [N, 1], with a 1 where the gradient reaches the class token and no place.
	camStranded = "stranded"
)

// Layers implements ports.Explainer.
func (o *Observer) Layers() []string {
	var names []string
	for _, layer := range o.model.layers {
		if layer.Obstacle == "" {
			names = append(names, layer.Name)
		}
	}
	return names
}

// GradCAM implements ports.Explainer.
func (o *Observer) GradCAM(ctx context.Context, pictures []picture.Picture, classes []int, layer string) (ports.Array, error) {
	at := slices.IndexFunc(o.model.layers, func(each Layer) bool { return each.Name == layer })
	if at < 0 {
		return ports.Array{}, fmt.Errorf("backbone %s: %w", o.model.spec.Backbone, suggest.Unknown("layer", layer, o.Layers()))
	}
	if obstacle := o.model.layers[at].Obstacle; obstacle != "" {
		return ports.Array{}, o.unexplained(layer, obstacle)
	}
	count := len(o.Classes())
	if len(classes) != len(pictures) || slices.ContainsFunc(classes, func(class int) bool { return class < 0 || class >= count }) {
		return ports.Array{}, fmt.Errorf("each of %d pictures needs a class below %d, but they are %v", len(pictures), count, classes)
	}
	explained, err := inBatches(len(pictures), func(start, batch int) (map[string]ports.Array, error) {
		program, err := o.compiled(request{batch: batch, explained: layer}, func() (*bound.Program, error) { return o.model.gradCAM(ctx, batch, layer) })
		if err != nil {
			return nil, err
		}
		chosen := make([]float32, batch*count)
		for i, class := range classes[start:][:batch] {
			chosen[i*count+class] = 1
		}
		return o.run(ctx, program, pictures[start:][:batch], map[string][]float32{camClasses: chosen})
	})
	switch {
	case err != nil:
		return ports.Array{}, err
	case slices.Contains(explained[camStranded].Values, 1):
		return ports.Array{}, o.unexplained(layer, onlyClassToken)
	case !explained[camMaps].Finite():
		return ports.Array{}, o.unexplained(layer, "its values or gradients are not finite")
	}
	return explained[camMaps], nil
}

func (o *Observer) unexplained(layer, obstacle string) error {
	return ports.BadInput("there is no Grad-CAM at the layer %q: %s. `percept layers %s` lists the others", layer, obstacle, o.model.spec.Backbone)
}

// gradCAM compiles the method of Selvaraju et al. (2017, arXiv:1610.02391): each channel of the layer
// is weighted by the mean over its places of the logit's gradient, and their sum is rectified.
func (m *Model) gradCAM(ctx context.Context, batch int, name string) (*bound.Program, error) {
	built, err := m.Graph(ctx, batch, false)
	if err != nil {
		return nil, err
	}
	const inner = "layer"
	var program graph.Program
	if err := graph.Try(func() {
		g := graph.New()
		own := g.Import(graph.Program{Outputs: map[string]*graph.Node{inner: built.Layers[name], ports.OutputLogits: built.Outputs[ports.OutputLogits]}}, nil)
		layer, logits := own.Outputs[inner], own.Outputs[ports.OutputLogits]
		// In inference no picture affects another, so one sum gives each its own gradient.
		gradients, err := autodiff.Gradients(logits.Mul(g.Input(camClasses, logits.Shape...)).Sum(0, 1), []*graph.Node{unshaped(layer)})
		if err != nil {
			graph.Fail("%w", err)
		}
		height, width, _ := grid(layer.Shape)
		gradient := places(gradients[0].Reshape(layer.Shape...))
		weights := gradient
		if !readByPlace(layer, logits) {
			weights = channelWeights(gradient)
		}
		program.Outputs = map[string]*graph.Node{camMaps: places(layer).Mul(weights).Sum(3).ReLU().Reshape(batch, height, width)}
		if gradient.Shape.Size() < layer.Shape.Size() {
			reached := func(x *graph.Node) *graph.Node { return x.Reshape(batch, -1).Abs().Max(1).Greater(g.Scalar(0)) }
			program.Outputs[camStranded] = reached(gradients[0]).Sub(reached(gradient))
		}
	}); err != nil {
		return nil, err
	}
	return m.Compile(ctx, program, bound.State{})
}

// readByPlace reports whether the last linear layer has its own weights for each place of a layer. Their
// mean then says nothing of any place, while the gradient itself gives each one's exact part of the logit.
func readByPlace(layer, logits *graph.Node) bool {
	return slices.ContainsFunc(graph.Ancestry(logits), func(node *graph.Node) bool {
		_, product := node.Op.(graph.MatMul)
		return product && slices.Equal(node.Shape, logits.Shape) && unshaped(node.Inputs[0]) == unshaped(layer)
	})
}

// channelWeights are zero where all of a picture's are only rounding error, which scaling to the peak
// would make look like a result. So it is before a normalisation of planes, whose gradient sums to zero.
func channelWeights(gradient *graph.Node) *graph.Node {
	const rounding = 1e-5
	weights := gradient.Mean(1, 2)
	return weights.Mul(weights.Abs().Sum(3).Greater(gradient.Abs().Mean(1, 2).Sum(3).Scale(rounding)))
}

// places gives a layer as [N, H, W, C], less its class token.
func places(layer *graph.Node) *graph.Node {
	if len(layer.Shape) == 4 {
		return layer
	}
	side, _, _ := grid(layer.Shape)
	return layer.Slice(1, layer.Shape[1]-side*side, side*side, 1).Reshape(layer.Shape[0], side, side, -1)
}
