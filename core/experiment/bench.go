package experiment

import (
	"context"
	"math/rand/v2"

	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/ports"
)

// The modes of Bench.
const (
	BenchTrain = "train"
	BenchInfer = "infer"
)

// BenchRequest says what to time.
type BenchRequest struct {
	Backbone string        `json:"backbone"`
	Options  ports.Options `json:"options"`
	Mode     string        `json:"mode"`
	Batch    int           `json:"batch"`
	Steps    int           `json:"steps"`
}

// Throughput is the speed of the fastest timed step.
type Throughput struct {
	BenchRequest
	Size            int          `json:"size"`
	Device          ports.Device `json:"device"`
	ImagesPerSecond float64      `json:"images_per_second"`
	// MemoryBytes is what the step takes on the device.
	MemoryBytes int64 `json:"memory_bytes"`
	// Profile sums each kind of kernel over the timed steps, if the device was opened to time them.
	Profile []ports.KernelTime `json:"profile,omitempty"`
}

// Bench times a backbone on random pictures, with their upload and preparation and the results'
// download. Training is a real run's step: cross-entropy, plus 0.01 × hed if there is an edge map,
// and SGD with momentum and weight decay. Inference gives the logits and any edge map. After one
// step to warm up, the timed ones run inside around, which may profile them.
func (l Lab) Bench(ctx context.Context, request BenchRequest, around func(timed func() error) error) (Throughput, error) {
	if err := request.check(); err != nil {
		return Throughput{}, err
	}
	m, err := model.New(ctx, l.Compute, l.Plugins, model.Spec{Backbone: request.Backbone, Options: request.Options, Classes: model.Numbered(benchClasses)})
	if err != nil {
		return Throughput{}, err
	}
	defer m.Close()
	if err := m.Initialise(0); err != nil {
		return Throughput{}, err
	}
	prepare := benchInference
	if request.Mode == BenchTrain {
		prepare = l.benchTraining
	}
	work, err := prepare(ctx, m, request.Batch)
	if err != nil {
		return Throughput{}, err
	}
	defer work.close()

	request.Options = m.Spec().Options
	measured := Throughput{BenchRequest: request, Size: m.Input().Size, Device: l.Compute.Device()}
	task := l.Progress.Start("Timing", (1+request.Steps)*request.Batch)
	defer task.End()
	batch := randomBatch(m, request.Batch)
	repeat := func(steps int) error {
		watch := startStopwatch()
		for range steps {
			if err := work.step(batch); err != nil {
				return err
			}
			watch.lap(request.Batch)
			task.Advance(request.Batch)
		}
		measured.ImagesPerSecond = watch.rate
		return nil
	}
	if err := repeat(1); err != nil {
		return Throughput{}, err
	}
	measured.MemoryBytes = work.bytes()
	kernels, err := profiled(l.Compute, func() error {
		return around(func() error { return repeat(request.Steps) })
	})
	measured.Profile = kernels
	return measured, err
}

const benchClasses = 10

func (r BenchRequest) check() error {
	const largestBatch, mostSteps = 4096, 1_000_000
	switch {
	case r.Mode != BenchTrain && r.Mode != BenchInfer:
		return suggest.Unknown("mode", r.Mode, []string{BenchTrain, BenchInfer})
	case r.Batch < 1 || r.Batch > largestBatch:
		return ports.BadInput("the batch must be from 1 to %d, not %d", largestBatch, r.Batch)
	case r.Steps < 1 || r.Steps > mostSteps:
		return ports.BadInput("the steps must be from 1 to %d, not %d", mostSteps, r.Steps)
	}
	return nil
}

type workload struct {
	step  func(*train.Batch) error
	close func()
	bytes func() int64
}

func (l Lab) benchTraining(ctx context.Context, m *model.Model, batch int) (workload, error) {
	configs := map[string]LossConfig{CrossEntropy: {Weight: 1}}
	if m.Has(ports.OutputEdges) {
		configs[hed] = LossConfig{Weight: 0.01}
	}
	losses, err := l.losses(ctx, configs)
	if err != nil {
		return workload{}, err
	}
	optimizer := descent.Optimizer{Name: descent.SGD, Rate: 1e-4, Momentum: 0.9, WeightDecay: 1e-3}
	stepper := train.NewStepper(m, losses, optimizer, 0)
	compiled, err := stepper.Compile(ctx, batch)
	if err != nil {
		stepper.Close()
		return workload{}, err
	}
	return workload{close: stepper.Close, bytes: compiled.Bytes, step: func(batch *train.Batch) error {
		_, err := stepper.Step(ctx, batch, optimizer.Rate)
		return err
	}}, nil
}

func benchInference(ctx context.Context, m *model.Model, batch int) (workload, error) {
	names := []string{ports.OutputLogits}
	if m.Has(ports.OutputEdges) {
		names = append(names, ports.OutputEdges)
	}
	program, err := m.Inference(ctx, batch, names...)
	if err != nil {
		return workload{}, err
	}
	return workload{close: program.Close, bytes: program.Bytes, step: func(batch *train.Batch) error {
		if err := program.FeedPictures(ctx, &batch.Pictures, nil); err != nil {
			return err
		}
		_, err := program.Run(ctx, nil)
		return err
	}}, nil
}

// randomBatch has grey noise of MNIST's size, half of it mirrored, and an edge at one pixel in ten.
func randomBatch(m *model.Model, count int) *train.Batch {
	const side = 28
	random, size := rand.New(rand.NewPCG(0, 0)), m.Input().Size
	noise := func(side int, level func() int) picture.Picture {
		p := picture.New(side, side, 1)
		for i := range p.Pixels {
			p.Pixels[i] = uint8(level())
		}
		return p
	}
	batch, pictures := &train.Batch{}, make([]picture.Picture, count)
	batch.Edges.Reset(size, size, 1)
	for i := range pictures {
		pictures[i] = noise(side, func() int { return random.IntN(256) })
		batch.Edges.Add(noise(size, func() int { return random.IntN(10) / 9 * 255 }))
		batch.Flips, batch.Classes = append(batch.Flips, uint8(i%2)), append(batch.Classes, float32(random.IntN(benchClasses)))
	}
	model.NewPacker(m.Input()).Pack(&batch.Pictures, pictures)
	return batch
}
