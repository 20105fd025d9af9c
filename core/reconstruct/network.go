package reconstruct

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/ports"
)

// layerChecksum covers the weights that a layer's features depend on.
func layerChecksum(ctx context.Context, backbone *model.Model, layer string) (string, error) {
	program, err := backbone.Features(ctx, 2, []string{layer})
	if err != nil {
		return "", err
	}
	sum := crc32.NewIEEE()
	for _, name := range slices.Sorted(maps.Keys(program.Variables())) {
		weight, err := backbone.View(name)
		if err == nil {
			err = binary.Write(sum, binary.LittleEndian, weight.Values)
		}
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32()), nil
}

// matchNetwork refuses a generator that learnt another network's features, whose pictures would look
// plausible and mean nothing. A prior may be any network's, but then its layer and deviations are not this one's.
func (r *Request) matchNetwork(ctx context.Context) error {
	trained := &r.Weights
	if r.Backbone == nil || trained.Backbone == "" {
		return nil
	}
	given := r.Backbone.Spec().Backbone
	if given == trained.Backbone {
		if trained.BackboneChecksum == "" {
			return nil
		}
		// With other options, a backbone may lack the layer.
		sum, err := layerChecksum(ctx, r.Backbone, trained.Layer.Name)
		if sum == trained.BackboneChecksum || err != nil && !ports.IsBadInput(err) {
			return err
		}
		given += " with other weights"
	}
	if trained.Generator == r.Generator {
		return ports.BadInput("the generator was trained on the features of %s, and cannot read those of %s: train one for this network", trained.Backbone, given)
	}
	trained.Layer, trained.Deviations = ports.FeatureLayer{}, nil
	return nil
}
