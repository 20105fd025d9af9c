package pluginhost

import (
	"context"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// Generator implements ports.Plugins.
func (h *Host) Generator(ctx context.Context, name string) (ports.Generator, error) {
	p, err := h.start(ctx, ports.KindGenerator, name)
	return generator{p}, err
}

type generator struct{ *process }

func (g generator) Generate(ctx context.Context, job ports.GeneratorJob, host ports.GeneratorHost) error {
	return g.explain(wire.RunGenerator(ctx, g.protocol.Conn, false, job, host, g.loan.fill))
}

func (g generator) Train(ctx context.Context, job ports.GeneratorJob, host ports.GeneratorHost) error {
	return g.explain(wire.RunGenerator(ctx, g.protocol.Conn, true, job, host, g.loan.fill))
}
