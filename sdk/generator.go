package sdk

import (
	"cmp"
	"context"
	"fmt"

	"github.com/percept-vision/percept/ports"
)

// GeneratorJob is what a generator has to work with. The package sdk/generator has the usual loops.
type GeneratorJob struct {
	ports.GeneratorJob
	// Name is the generator's own.
	Name string
	Host ports.GeneratorHost
	// Compute is the host's device.
	Compute ports.Compute
}

// Warn adds a sentence to the result, about the example of that index, or about all if it is -1.
func (j *GeneratorJob) Warn(ctx context.Context, example int, format string, args ...any) error {
	return j.Host.Report(ctx, ports.GeneratorReport{Example: example, Warning: fmt.Sprintf(format, args...)})
}

// GeneratorWork is a generator's way to generate, or to train.
type GeneratorWork[O any] func(ctx context.Context, job *GeneratorJob, options O) error

// GeneratorPlugin is a plugin that makes pictures from features. A test calls UseCompute itself.
type GeneratorPlugin interface {
	Plugin
	ports.Generator
	ports.ComputeUser
}

// Generator makes a plugin from two functions. Train is nil for one that has nothing to learn.
func Generator[O any](info Info, defaults O, generate, train GeneratorWork[O]) GeneratorPlugin {
	return &generator[O]{base: newBase(ports.KindGenerator, info, defaults), generate: generate, train: train}
}

type generator[O any] struct {
	base[O]
	generate, train GeneratorWork[O]
	device          ports.Compute
}

func (g *generator[O]) UseCompute(device ports.Compute) { g.device = device }

func (g *generator[O]) Generate(ctx context.Context, job ports.GeneratorJob, host ports.GeneratorHost) error {
	return g.run(ctx, g.generate, job, host)
}

func (g *generator[O]) Train(ctx context.Context, job ports.GeneratorJob, host ports.GeneratorHost) error {
	if g.train == nil {
		return ports.BadInput("it has no weights of its own, and needs no training")
	}
	return g.run(ctx, g.train, job, host)
}

func (g *generator[O]) run(ctx context.Context, work GeneratorWork[O], job ports.GeneratorJob, host ports.GeneratorHost) (err error) {
	mistake := g.with(job.Options, func(options O) { err = work(ctx, &GeneratorJob{job, g.info.Name, host, g.device}, options) })
	return cmp.Or(mistake, err)
}

// ReadOptions gives the defaults with the options that are given, such as those of a job's Weights.
func ReadOptions[O any](defaults O, given ports.Options) (O, error) {
	return declare(defaults).decode(given)
}
