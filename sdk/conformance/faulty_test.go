package conformance

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

type fault struct {
	Fault string `option:"fault"`
}

// otherInput is never closed.
var otherInput *os.File

func misbehaveAtStart() {
	switch {
	case strings.HasSuffix(os.Args[1], "/noisy"):
		fmt.Println("loading")
	case strings.HasSuffix(os.Args[1], "/lingering"):
		os.Stdin, otherInput, _ = os.Pipe()
	}
}

func faultyBackbone(net *sdk.Net, f fault) *sdk.Node {
	gains := 1
	switch f.Fault {
	case "fixed batch":
		net.Batch = batch
	case "fixed classes":
		net.Classes = classes
	case "batched weight":
		gains = net.Batch
	case "dead":
		net.Init = func(int) (weight, bias graph.Init) { return graph.Init{}, graph.Init{} }
	}
	image := net.Image(sdk.Preparation{Size: 8, Channels: 1, Mean: []float64{0}, Deviation: []float64{1}})
	x := image.Reshape(net.Batch, -1).Mul(net.Parameter("gain", graph.Fill(1), gains, 1))
	switch f.Fault {
	case "nan":
		x = x.Div(x)
	case "edges":
		net.Output(ports.OutputEdges, image.Scale(9))
	case "detached":
		x = x.Detach()
	case "root":
		x = x.Sqrt()
	case "dead":
		return net.Linear("head", x, net.Classes).ReLU()
	case "random":
		x = x.Scale(rand.Float64())
	case "dropout":
		x = x.Dropout(0.5)
	case "mixing":
		x = x.Normalize(1e-5, 0)
	}
	return net.Linear("head", x, net.Classes)
}

func faultyLoss(b *sdk.Batch, f fault) *sdk.Node {
	logits, class := b.Classes()
	numbers := make([]float64, logits.Shape[1])
	for i := range numbers {
		numbers[i] = float64(i)
	}
	surprise := logits.LogSoftmax(1).Scale(-1)
	switch f.Fault {
	case "overflow":
		surprise = logits.Exp().Sum(1).Log().Sub(logits)
	case "detached":
		surprise = surprise.Detach()
	case "sign":
		surprise = surprise.Scale(-1)
	}
	return surprise.Mul(class.Equal(b.Constant(numbers, 1, len(numbers)))).Sum(1)
}

// lax takes any option.
type lax struct{ sdk.LossPlugin }

func (lax) Resolve(ports.Options) (ports.Options, error) { return ports.Options{"fault": ""}, nil }

type drifting struct {
	Fault string `option:"fault"`
}

func (d *drifting) Validate() error {
	d.Fault += "!"
	return nil
}

type faultyLabeller struct {
	fault
	size int
}

// level is that of every label of the faulty teacher.
var level uint8

func (faultyLabeller) Close() {}

func (f faultyLabeller) Label(ctx context.Context, pictures []picture.Picture, _ []string) ([]picture.Picture, error) {
	switch f.Fault {
	case "shape":
		return pictures, nil
	case "crash":
		os.Exit(3)
	case "counting":
		level++
	case "mixing":
		level = uint8(len(pictures))
	default:
		select {
		case <-time.After(150 * time.Millisecond):
		case <-ctx.Done():
			f.stumble()
		}
	}
	label := picture.New(f.size, f.size, 1)
	label.Pixels[0] = level
	return slices.Repeat([]picture.Picture{label}, len(pictures)), nil
}

func (f faultyLabeller) stumble() {
	switch f.Fault {
	case "fragile":
		os.Exit(3)
	case "spoilt":
		level = 1
	case "restless":
		go func() {
			for range math.MaxInt {
				runtime.Gosched()
			}
		}()
	}
}

type faultyFitter struct{}

func (faultyFitter) Close() {}

func (faultyFitter) Fit(_ context.Context, _ ports.Array, variants []sdk.Variant[fault]) ([]ports.LinearUnits, error) {
	fitted := ports.LinearUnits{Voxels: slices.Repeat([]int32{1}, units), Weights: slices.Repeat([]float32{1}, units), Biases: make([]float64, units)}
	if variants[0].Options.Fault == "shape" {
		fitted.Biases = nil
	}
	return slices.Repeat([]ports.LinearUnits{fitted}, len(variants)), nil
}

func faultyGenerator(ctx context.Context, job *sdk.GeneratorJob, f fault) (err error) {
	for i := 0; i < job.Count && err == nil && f.Fault != "shape"; i++ {
		err = job.Host.Deliver(ctx, []picture.Picture{sample(i, 4, 4, 1)})
	}
	return err
}

type faultyResponder struct{ fault }

func (faultyResponder) Close() {}

func (faultyResponder) Outline() ports.Outline {
	return ports.Outline{Size: 4, Channels: 3, Layers: []ports.OutlineLayer{{Name: "unit", Shape: []int{1}}}}
}

func (f faultyResponder) Respond(_ context.Context, pictures *picture.Stack, _ []string) ([]ports.Array, error) {
	value := map[string]float32{"nan": float32(math.NaN()), "random": 1 / rand.Float32(), "mixing": float32(pictures.Len())}[f.Fault]
	return []ports.Array{{Shape: []int{pictures.Len(), 1}, Values: slices.Repeat([]float32{value}, pictures.Len())}}, nil
}

func faultyPlugins() []sdk.Plugin {
	info := sdk.Info{Name: "faulty"}
	named := func(name string) sdk.LossPlugin { return sdk.Loss(sdk.Info{Name: name}, fault{}, faultyLoss) }
	return []sdk.Plugin{
		sdk.Backbone(info, fault{}, faultyBackbone),
		named("faulty"), named("noisy"), named("lingering"), lax{named("lax")},
		sdk.Loss(sdk.Info{Name: "drifting"}, drifting{}, func(b *sdk.Batch, _ drifting) *sdk.Node { return faultyLoss(b, fault{}) }),
		sdk.BatchTeacher(info, fault{}, func(_ context.Context, job sdk.Job, f fault) (sdk.Labeller, error) {
			return faultyLabeller{f, job.Size}, nil
		}),
		sdk.Decoder(info, fault{}, func(context.Context, sdk.Training) (sdk.Fitter[fault], error) { return faultyFitter{}, nil }),
		sdk.Generator(info, fault{}, faultyGenerator, nil),
		sdk.Observer(info, fault{}, func(_ context.Context, f fault) (ports.Responder, error) { return faultyResponder{f}, nil }),
	}
}
