package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Layer describes a named inner tensor of a backbone.
type Layer struct {
	Name string `json:"name"`
	// Shape is that for one picture.
	Shape []int `json:"shape"`
	// Obstacle says why the layer has no Grad-CAM. It is empty if it has.
	Obstacle string `json:"obstacle,omitempty"`
}

// Layers lists a backbone's layers, from first to last.
func Layers(ctx context.Context, plugins ports.Plugins, backbone string, options ports.Options) ([]Layer, error) {
	m, err := resolve(ctx, nil, plugins, Spec{Backbone: backbone, Options: options, Classes: Numbered(10)})
	if err != nil {
		return nil, err
	}
	built, err := m.Graph(ctx, 2, false)
	if err != nil {
		return nil, err
	}
	return layersOf(built), nil
}

func layersOf(built ports.Model) []Layer {
	logits := built.Outputs[ports.OutputLogits]
	// A gradient arrives at the nodes of reached, and at more than one token of those of spread.
	reached, spread := map[*graph.Node]bool{logits: true}, map[*graph.Node]bool{}
	for _, node := range slices.Backward(graph.Ancestry(logits)) {
		if !reached[node] || !node.PassesGradient() {
			continue
		}
		for _, input := range node.Inputs {
			reached[input], spread[input] = true, spread[input] || !takesOneToken(node)
		}
	}
	layers := make([]Layer, 0, len(built.Layers))
	for name, node := range built.Layers {
		layer := Layer{Name: name, Shape: node.Shape[1:]}
		if _, _, ok := grid(node.Shape); !ok || node.Shape[0] != logits.Shape[0] {
			layer.Obstacle = "it has no places in the picture"
		} else if !reached[unshaped(node)] {
			layer.Obstacle = "no gradient reaches it from the logits"
		} else if !spread[unshaped(node)] {
			layer.Obstacle = onlyClassToken
		}
		layers = append(layers, layer)
	}
	slices.SortFunc(layers, func(a, b Layer) int {
		return cmp.Or(built.Layers[a.Name].ID-built.Layers[b.Name].ID, cmp.Compare(a.Name, b.Name))
	})
	return layers
}

// unshaped is the node that a layer's gradient is taken at. A graph merges reshapes, so what reads a
// reshaped layer may be joined to the node before it.
func unshaped(layer *graph.Node) *graph.Node {
	if _, reshaped := layer.Op.(graph.Reshape); reshaped {
		return layer.Inputs[0]
	}
	return layer
}

const onlyClassToken = "no gradient reaches its places, since the logits read only its class token"

func takesOneToken(node *graph.Node) bool {
	_, gathers := node.Op.(graph.Gather)
	from := node.Inputs[0].Shape
	return gathers && len(from) == 3 && from[1] > 1 && node.Shape.Size() == from[0]*from[2]
}

// grid finds the places of an image, [N, H, W, C], or of a square of tokens, [N, T, C], which may
// follow a class token.
func grid(shape graph.Shape) (height, width int, ok bool) {
	switch len(shape) {
	case 4:
		return shape[1], shape[2], true
	case 3:
		side := int(math.Sqrt(float64(shape[1])))
		return side, side, shape[1]-side*side <= 1
	}
	return 0, 0, false
}
