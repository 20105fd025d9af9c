// Package observer makes a ports.Network of an observer plugin. It resizes pictures as for a
// backbone, so that both see the same levels.
package observer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// A call has at most so many pictures, and so many pixels and values unless it is of one picture.
const mostPictures, mostNumbers = 32, 64 << 20

// Network is a model that an observer plugin runs.
type Network struct {
	responder ports.Responder
	outline   ports.Outline
	traits    ports.Traits
	stack     picture.Stack
}

// Open has a plugin load its model. Classes that it does not name are numbered.
func Open(ctx context.Context, plugins ports.Plugins, name string, options ports.Options) (*Network, error) {
	options, err := plugins.Resolve(ctx, ports.KindObserver, name, options)
	if err != nil {
		return nil, err
	}
	plugin, err := plugins.Observer(ctx, name)
	if err != nil {
		return nil, err
	}
	responder, err := plugin.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	outline := responder.Outline()
	traits := ports.Traits{
		Name: fmt.Sprint(ports.KindObserver, "/", name), Options: options, Classes: outline.Classes, Parameters: outline.Parameters,
		Input: picture.Preparation{Size: outline.Size, Channels: outline.Channels}, HasEdges: outline.Shape(ports.OutputEdges) != nil,
		Digest: outline.Digest, CodeDigest: outline.CodeDigest,
	}
	if logits := outline.Shape(ports.OutputLogits); logits != nil && len(traits.Classes) == 0 {
		traits.Classes = model.Numbered(logits[0])
	}
	return &Network{responder: responder, outline: outline, traits: traits}, nil
}

// Traits implements ports.Network.
func (n *Network) Traits() ports.Traits { return n.traits }

// Close implements ports.Network.
func (n *Network) Close() { n.responder.Close() }

// Layers lists the layers and outputs, from first to last.
func (n *Network) Layers() []model.Layer {
	layers := make([]model.Layer, len(n.outline.Layers))
	for i, layer := range n.outline.Layers {
		layers[i] = model.Layer{Name: layer.Name, Shape: layer.Shape, Obstacle: "an observer gives no gradients"}
	}
	return layers
}

// LayerShapes implements ports.Network.
func (n *Network) LayerShapes(_ context.Context, layers []string) ([][]int, error) {
	shapes := make([][]int, len(layers))
	for i, name := range layers {
		if shapes[i] = n.outline.Shape(name); shapes[i] == nil {
			var known []string
			for _, layer := range n.outline.Layers {
				known = append(known, layer.Name)
			}
			return nil, fmt.Errorf("%s: %w", n.traits.Name, suggest.Unknown("layer", name, known))
		}
	}
	return shapes, nil
}

// respond gives layers with channels first, for any number of pictures.
func (n *Network) respond(ctx context.Context, pictures []picture.Picture, layers []string) (map[string]ports.Array, error) {
	layers = lists.Distinct(layers)
	shapes, err := n.LayerShapes(ctx, layers)
	if err != nil {
		return nil, err
	}
	numbers := n.outline.Size * n.outline.Size * n.outline.Channels
	for _, shape := range shapes {
		numbers += graph.Shape(shape).Size()
	}
	joined := map[string]ports.Array{}
	for some := range slices.Chunk(pictures, min(max(mostNumbers/numbers, 1), mostPictures, cmp.Or(n.outline.Batch, mostPictures))) {
		n.pack(some)
		arrays, err := n.responder.Respond(ctx, &n.stack, layers)
		if err != nil {
			return nil, err
		}
		for i, array := range arrays {
			if earlier, started := joined[layers[i]]; started {
				array.Values = append(earlier.Values, array.Values...)
			}
			joined[layers[i]] = ports.Array{Shape: append([]int{len(pictures)}, shapes[i]...), Values: array.Values}
		}
	}
	return joined, nil
}

// pack leaves grey pictures grey, which is a third as much to send.
func (n *Network) pack(pictures []picture.Picture) {
	channels := 1
	if slices.ContainsFunc(pictures, func(p picture.Picture) bool { return p.Channels > 1 }) {
		channels = n.outline.Channels
	}
	n.stack.Reset(n.outline.Size, n.outline.Size, channels)
	for _, p := range pictures {
		n.stack.Add(p)
	}
}
