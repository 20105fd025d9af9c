package pidinet

import (
	"context"

	"github.com/percept-vision/percept/ports"
)

// Detect gives the probabilities for one picture's levels, [H, W, 3], which need not be whole numbers.
func Detect(ctx context.Context, device ports.Compute, weights string, levels []float32, height, width int) ([]float32, error) {
	d, err := newDetector(ctx, device, weights, 1, height, width)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	if err := device.Upload(d.tensors[ports.InputImage], levels); err != nil {
		return nil, err
	}
	edges := make([]float32, height*width)
	return edges, d.detect(ctx, edges)
}
