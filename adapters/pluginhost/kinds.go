package pluginhost

import (
	"context"
	"fmt"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// Backbone implements ports.Plugins.
func (h *Host) Backbone(ctx context.Context, name string) (ports.Backbone, error) {
	p, err := h.start(ctx, ports.KindBackbone, name)
	return builder[ports.BackboneRequest, ports.Model]{p, buildBackbone}, err
}

// Loss implements ports.Plugins.
func (h *Host) Loss(ctx context.Context, name string) (ports.Loss, error) {
	p, err := h.start(ctx, ports.KindLoss, name)
	return builder[ports.LossRequest, graph.Program]{p, wire.BuildLoss}, err
}

// builder asks a plugin for each graph once.
type builder[Request, Graph any] struct {
	*process
	build func(context.Context, grpc.ClientConnInterface, Request) (Graph, error)
}

func (b builder[Request, Graph]) Build(ctx context.Context, request Request) (Graph, error) {
	key := fmt.Sprintf("%#v", request)
	if built, ok := b.graphs.Load(key); ok {
		return built.(Graph), nil
	}
	built, err := b.build(ctx, b.protocol.Conn, request)
	if err == nil {
		b.graphs.Store(key, built)
	}
	return built, b.explain(err)
}

// buildBackbone refuses weights that the host could not hold.
func buildBackbone(ctx context.Context, conn grpc.ClientConnInterface, request ports.BackboneRequest) (ports.Model, error) {
	model, err := wire.BuildBackbone(ctx, conn, request)
	if err != nil {
		return model, err
	}
	var bytes int64
	for _, variable := range model.Variables() {
		bytes += valueBytes * int64(variable.Shape.Size())
	}
	return model, checkMemory("its weights need", float64(bytes), "use a smaller model")
}

// Teacher implements ports.Plugins.
func (h *Host) Teacher(ctx context.Context, name string) (ports.Teacher, error) {
	p, err := h.start(ctx, ports.KindTeacher, name)
	return teacher{p}, err
}

type teacher struct{ *process }

func (t teacher) Label(ctx context.Context, request ports.TeacherRequest) ([]picture.Picture, error) {
	labels, err := wire.Label(ctx, t.protocol.Conn, request)
	return labels, t.explain(err)
}

// Decoder implements ports.Plugins.
func (h *Host) Decoder(ctx context.Context, name string) (ports.Decoder, error) {
	p, err := h.start(ctx, ports.KindDecoder, name)
	return decoder{p}, err
}

type decoder struct{ *process }

// Begin refuses brain activity that the plugin could not hold.
func (d decoder) Begin(ctx context.Context, training ports.Training) (ports.Fitter, error) {
	// sdk.Decoder keeps each value in float64, and a decoder is allowed as much again to work in.
	const bytesPerValue = 2 * 8
	samples := len(training.Stimuli)
	what := fmt.Sprintf("fitting on %d samples of %d voxels needs", samples, training.Voxels)
	if err := checkMemory(what, bytesPerValue*float64(samples)*float64(training.Voxels), "choose a smaller ROI"); err != nil {
		return nil, err
	}
	return d.decoder.Begin(ctx, training)
}

// Generator implements ports.Plugins.
func (h *Host) Generator(ctx context.Context, name string) (ports.Generator, error) {
	p, err := h.start(ctx, ports.KindGenerator, name)
	return generator{p}, err
}

type generator struct{ *process }

func (g generator) Generate(ctx context.Context, job ports.GeneratorJob, host ports.GeneratorHost) error {
	return g.work(ctx, false, job, host)
}

func (g generator) Train(ctx context.Context, job ports.GeneratorJob, host ports.GeneratorHost) error {
	return g.work(ctx, true, job, host)
}

func (g generator) work(ctx context.Context, train bool, job ports.GeneratorJob, host ports.GeneratorHost) error {
	err := wire.RunGenerator(ctx, g.protocol.Conn, train, job, host, &g.loan)
	if err == nil {
		err = g.loan.keepWeights()
	}
	return g.explain(err)
}

// Observer implements ports.Plugins.
func (h *Host) Observer(ctx context.Context, name string) (ports.ObserverPlugin, error) {
	p, err := h.start(ctx, ports.KindObserver, name)
	if err != nil {
		return nil, err
	}
	return &p.observer, nil
}
