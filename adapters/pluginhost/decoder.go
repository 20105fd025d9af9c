package pluginhost

import (
	"context"

	"github.com/percept-vision/percept/ports"
)

// Decoder implements ports.Plugins.
func (h *Host) Decoder(ctx context.Context, name string) (ports.Decoder, error) {
	p, err := h.start(ctx, ports.KindDecoder, name)
	if err != nil {
		return nil, err
	}
	return &p.decoder, nil
}
