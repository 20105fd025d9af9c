package pluginhost

import (
	"context"

	"github.com/percept-vision/percept/ports"
)

// Decoder implements ports.Plugins.
func (h *Host) Decoder(ctx context.Context, name string) (ports.Decoder, error) {
	p, err := h.start(ctx, ports.KindDecoder, name)
	return decoder{p}, err
}

type decoder struct{ *process }

// Begin refuses what would have the system kill the plugin.
func (d decoder) Begin(ctx context.Context, training ports.Training) (ports.Fitter, error) {
	// The plugin has each value in float64, and a device up to twice in float32.
	const bytesPerValue = 16
	samples := len(training.Stimuli)
	if need, have := bytesPerValue*float64(samples)*float64(training.Voxels), float64(machineMemory()); need > have {
		return nil, ports.BadInput("fitting on %d samples of %d voxels needs %.1f GB of memory, and there are %.1f GB: choose a smaller ROI",
			samples, training.Voxels, need/1e9, have/1e9)
	}
	return d.decoder.Begin(ctx, training)
}
