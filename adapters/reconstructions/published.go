package reconstructions

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

// The published generators read fc6 after its ReLU. Their authors' folders call that fc6, and their
// file of deviations relu6; its fc6 is from before the ReLU, and four times as large.
const publishedLayer, publishedFolder = "relu6", "fc6"

// isPublished reports whether the checkpoint is foreign, and is what reads the features: not a prior.
func (o Order) isPublished() bool {
	return o.Checkpoint != "" && o.Weights.Generator == "" && slices.Contains([]string{"gan", "diffusion"}, o.Generator)
}

// readAsRectified gives the authors' fc6 its true name, and refuses features from before the ReLU.
func readAsRectified(ctx context.Context, layer *reconstruct.Layer) error {
	layout := layer.Features.Layout()
	if layer.Name != publishedLayer && layer.Name != publishedFolder || layout.Samples == 0 {
		return nil
	}
	layer.Name = publishedLayer
	values := make([]float32, layout.Units())
	if err := layer.Features.Read(ctx, []int{0}, 0, len(values), values); err != nil {
		return err
	}
	// Decoding makes some rectified features negative, but their mean is positive, so it is far from most of them.
	if negative := len(slices.DeleteFunc(values, func(value float32) bool { return !(value < 0) })); 3*negative > 2*layout.Units() {
		return ports.BadInput("%d of the first sample's %d features are negative, so they are from before the ReLU: a published generator reads %s",
			negative, layout.Units(), publishedLayer)
	}
	return nil
}
