package icnn

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

// Features have channels first, and a backbone computes with channels last. Turning the targets
// once spares each step the turning of the features and of their gradient.

// withChannelsLast gives features [N, units] as they were before the host turned them. If it did not, there is one channel.
func withChannelsLast(features *sdk.Node) (_ *sdk.Node, channels int) {
	turned := features
	if turned.Op == graph.Op(graph.Reshape{}) {
		turned = turned.Inputs[0]
	}
	if len(turned.Inputs) == 1 && len(turned.Inputs[0].Shape) == 4 {
		image := turned.Inputs[0]
		view, ok := turned.Op.(graph.Gather)
		if want, shape := image.Shape.Permuted(0, 3, 1, 2); ok && view.Offset == 0 && slices.Equal(view.Strides, want.Strides) && shape.Equal(turned.Shape) {
			return image.Reshape(features.Shape...), sdk.Channels(image)
		}
	}
	return features, 1
}

// putChannelsLast turns each row in place.
func putChannelsLast(features ports.Array, channels int) {
	var old []float32
	for row := range features.Shape[0] {
		values := features.Row(row)
		old = append(old[:0], values...)
		places := len(values) / channels
		for place := range places {
			for channel := range channels {
				values[place*channels+channel] = old[channel*places+place]
			}
		}
	}
}
