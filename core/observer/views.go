package observer

import (
	"context"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Observer implements ports.Network.
func (n *Network) Observer() ports.ClosableObserver { return view{n} }

type view struct{ network *Network }

func (v view) Classes() []string { return v.network.traits.Classes }
func (v view) Size() int         { return v.network.outline.Size }
func (view) Close()              {}

func (v view) Observe(ctx context.Context, pictures []picture.Picture, names ...string) (map[string]ports.Array, error) {
	arrays, err := v.network.respond(ctx, pictures, names)
	for name, array := range arrays {
		if len(array.Shape) == 4 {
			arrays[name] = channelsLast(array)
		}
	}
	return arrays, err
}

func channelsLast(first ports.Array) ports.Array {
	count, channels, height, width := first.Shape[0], first.Shape[1], first.Shape[2], first.Shape[3]
	last, places := ports.Array{Shape: []int{count, height, width, channels}, Values: make([]float32, len(first.Values))}, height*width
	for sample := range count {
		row := last.Row(sample)
		for unit, value := range first.Row(sample) {
			row[unit%places*channels+unit/places] = value
		}
	}
	return last
}

// Extractor implements ports.Network.
func (n *Network) Extractor(_ context.Context, layers []string, _ int) (ports.Extractor, error) {
	return extractor{model.NewPacker(n.traits.Input), n, layers}, nil
}

type extractor struct {
	*model.Packer
	network *Network
	layers  []string
}

func (e extractor) Extract(ctx context.Context, pictures []picture.Picture) (map[string]ports.Array, error) {
	return e.network.respond(ctx, pictures, e.layers)
}

func (extractor) Close() {}
