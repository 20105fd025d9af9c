package pluginhost

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
	"github.com/percept-vision/percept/sdk"
)

// standardOutput is where a C library prints, whatever becomes of os.Stdout.
var standardOutput = os.Stdout

// is commits the faults that a plugin of any kind can have, and tells whether another is asked for.
func (f fault) is(other string) bool {
	fmt.Println("about to", f.Fault)
	switch f.Fault {
	case "crash":
		os.Exit(3)
	case "hang":
		time.Sleep(time.Hour)
	case "spin":
		for range math.MaxInt {
			runtime.Gosched()
		}
	case "noise":
		fmt.Fprintln(standardOutput, strings.Repeat("noise", 100_000))
	case "flood":
		for range math.MaxInt {
			fmt.Fprintln(standardOutput, strings.Repeat("flood", 10_000))
		}
	}
	return f.Fault == other
}

func unrulyBackbone(net *sdk.Net, f fault) *sdk.Node {
	x := net.Image(sdk.Preparation{Size: 1, Channels: 3, Mean: make([]float64, 3), Deviation: []float64{1, 1, 1}}).Reshape(net.Batch, 3)
	switch f.is(""); f.Fault {
	case "nodes":
		for i := range wire.MaxNodes {
			net.Layer(fmt.Sprint(i), net.Scalar(float64(i)))
		}
	case "depth":
		for range wire.MaxDepth {
			x = x.Exp()
		}
	case "bytes":
		net.Companion("padding", ports.Array{Shape: []int{wire.MaxResponseBytes / 4}, Values: make([]float32, wire.MaxResponseBytes/4)})
	case "overflow":
		x.Shape = graph.Shape{1 << 32, 1 << 32}
	case "invalid":
		x.Op = graph.MatMul{}
	case "terabytes":
		for i := range 1000 {
			net.Output(fmt.Sprint(i), net.Parameter(fmt.Sprint(i), graph.Init{}, graph.MaxSize))
		}
	case "shape":
		return x.Sum(1)
	case "nan":
		return x.Scale(math.NaN())
	case "start":
		return x.Mul(net.Parameter("gain", graph.Normal(math.Inf(1)), 1, 3))
	case "input":
		return x.Mul(net.Setting("rate"))
	}
	return x
}

func unrulyLoss(batch *sdk.Batch, f fault) *sdk.Node {
	logits := batch.Output(ports.OutputLogits)
	switch f.is(""); f.Fault {
	case "shape":
		return logits.Mul(batch.Input(ports.TargetClass, logits.Shape...))
	case "nan":
		return logits.Shift(math.NaN())
	}
	return logits
}

type unrulyFitter struct{}

func (unrulyFitter) Close() {}

func (unrulyFitter) Fit(_ context.Context, _ ports.Array, variants []sdk.Variant[fault]) ([]ports.LinearUnits, error) {
	units := ports.LinearUnits{Weights: []float32{1}, Biases: []float64{0}}
	if f := variants[0].Options; f.is("shape") {
		units.Biases = nil
	} else if f.Fault == "nan" {
		units.Weights[0] = float32(math.NaN())
	}
	return []ports.LinearUnits{units}, nil
}

func unrulyGenerator(ctx context.Context, job *sdk.GeneratorJob, f fault) (err error) {
	switch f.is(""); f.Fault {
	case "shape":
		err = job.Host.Deliver(ctx, []picture.Picture{{Width: 2, Height: 2, Channels: 1}})
	case "examples":
		_, err = job.Host.Examples(ctx, ports.ExamplesRequest{Indices: make([]int, 1000), Size: 4096, Channels: 3})
	case "batch":
		_, err = job.Host.Backbone(ctx, -1)
	case "terabytes":
		for i := 0; i < 100_000 && err == nil; i++ {
			_, err = job.Compute.Allocate(graph.Shape{1 << 28})
		}
	case "device":
		var program ports.Executable
		if program, err = job.Compute.Compile(ctx, graph.Program{}); err == nil {
			program.Close()
		}
	}
	return err
}

type unrulyResponder struct{ fault }

func (unrulyResponder) Close() {}

func (unrulyResponder) Outline() ports.Outline {
	return ports.Outline{Size: 1, Channels: 1, Layers: []ports.OutlineLayer{{Name: "unit", Shape: []int{1}}}}
}

func (r unrulyResponder) Respond(context.Context, *picture.Stack, []string) ([]ports.Array, error) {
	unit := ports.Array{Shape: []int{1, 1}, Values: []float32{1}}
	if r.is("shape") {
		unit.Shape = []int{1}
	} else if r.Fault == "nan" {
		unit.Values[0] = float32(math.NaN())
	}
	return []ports.Array{unit}, nil
}

// misdeclared has a default that is not of its option's type.
type misdeclared struct{ sdk.LossPlugin }

func (misdeclared) Manifest() ports.Manifest {
	return ports.Manifest{Kind: ports.KindLoss, Name: "misdeclared", Options: []ports.Option{{Name: "eta", Type: "float", Default: math.NaN()}}}
}

func unrulyPlugins() []sdk.Plugin {
	info := sdk.Info{Name: "unruly"}
	return []sdk.Plugin{
		sdk.Backbone(info, fault{}, unrulyBackbone),
		sdk.Loss(info, fault{}, unrulyLoss),
		sdk.Teacher(info, fault{}, func(p picture.Picture, _ int, f fault) (picture.Picture, error) {
			if f.is("shape") {
				p.Channels = 3
			}
			return p, nil
		}),
		sdk.Decoder(info, fault{}, func(context.Context, sdk.Training) (sdk.Fitter[fault], error) { return unrulyFitter{}, nil }),
		sdk.Generator(info, fault{}, unrulyGenerator, nil),
		sdk.Observer(info, fault{}, func(_ context.Context, f fault) (ports.Responder, error) { return unrulyResponder{f}, nil }),
		misdeclared{sdk.Loss(info, fault{}, unrulyLoss)},
	}
}

// use makes the main call of a kind to its unruly plugin.
func use(ctx context.Context, host *Host, kind ports.Kind, fault string) error {
	p, err := host.start(ctx, kind, "unruly")
	if err != nil {
		return err
	}
	options := ports.Options{"fault": fault}
	switch kind {
	case ports.KindBackbone:
		_, err = build(ctx, host, "unruly", options)
	case ports.KindLoss:
		loss, _ := host.Loss(ctx, "unruly")
		_, err = loss.Build(ctx, ports.LossRequest{Options: options, Outputs: map[string]graph.Shape{ports.OutputLogits: {2, 3}}})
	case ports.KindTeacher:
		_, err = teacher{p}.Label(ctx, ports.TeacherRequest{Options: options, Pictures: []picture.Picture{picture.New(1, 1, 1)}, Size: 1})
	case ports.KindDecoder:
		var fitter ports.Fitter
		if fitter, err = (decoder{p}).Begin(ctx, ports.Training{Voxels: 1, Stimuli: []int{0}, Read: func([]float64) error { return nil }}); err == nil {
			defer fitter.Close()
			_, err = fitter.Fit(ctx, ports.Array{Shape: []int{1, 1}, Values: []float32{1}}, []ports.Variant{{Area: []int{0}, Options: options}})
		}
	case ports.KindObserver:
		plugin, _ := host.Observer(ctx, "unruly")
		var responder ports.Responder
		if responder, err = plugin.Open(ctx, options); err == nil {
			_, err = responder.Respond(ctx, &picture.Stack{Width: 1, Height: 1, Channels: 1, Pixels: []uint8{0}}, []string{"unit"})
		}
	case ports.KindGenerator:
		err = generator{p}.Generate(ctx, ports.GeneratorJob{Options: options, Count: 1}, nil)
	}
	return err
}

// pretendDevice grants any tensor, and holds each compilation until it is told to go on.
type pretendDevice struct {
	ports.Compute
	compiling chan struct{}
}

func (pretendDevice) Allocate(graph.Shape) (ports.Tensor, error) { return 1, nil }

func (d pretendDevice) Compile(ctx context.Context, program graph.Program) (ports.Executable, error) {
	d.compiling <- struct{}{}
	<-d.compiling
	return d.Compute.Compile(ctx, program)
}

func newUnrulyHost(t *testing.T) (*Host, *observer.ObservedLogs) {
	t.Setenv(FolderVariable, t.TempDir())
	device, _ := cpu.New(cpu.Options{Threads: 1})
	core, logs := observer.New(zap.InfoLevel)
	host, err := New(unrulyPlugins(), pretendDevice{device, make(chan struct{})}, zap.New(core))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close(); device.Close() })
	return host, logs
}

var unrulyKinds = []ports.Kind{ports.KindBackbone, ports.KindLoss, ports.KindTeacher, ports.KindDecoder, ports.KindGenerator, ports.KindObserver}

func TestWrongAnswersAreRefused(t *testing.T) {
	host, _ := newUnrulyHost(t)
	for kind, faults := range map[ports.Kind]map[string]string{
		ports.KindBackbone: {
			"nodes": "the limit is 200000", "depth": "nodes deep", "bytes": "a message is too large", "overflow": "a tensor has at most", "invalid": "invalid graph",
			"terabytes": "its weights need 68719.5 GB", "shape": "must have [2 3]", "nan": "holds NaN", "start": `"gain" would start as NaN`, "input": `reads the input "rate"`,
		},
		ports.KindLoss:      {"shape": "must have [2 1]", "nan": "holds NaN"},
		ports.KindObserver:  {"shape": "with the shape [1]", "nan": "sent NaN"},
		ports.KindTeacher:   {"shape": "sent a label of 1 × 1 × 3"},
		ports.KindDecoder:   {"shape": "0 biases", "nan": "not a finite number"},
		ports.KindGenerator: {"shape": "sent a picture of", "examples": "1000 examples at once", "batch": "a batch of -1", "terabytes": "its tensors need"},
	} {
		for fault, words := range faults {
			wantError(t, use(t.Context(), host, kind, fault), fault == "terabytes", fmt.Sprint("plugin ", kind, "/unruly: "), words)
		}
		if err := use(t.Context(), host, kind, ""); err != nil {
			t.Errorf("with no fault: %v", err)
		}
	}
	_, err := host.Loss(t.Context(), "misdeclared")
	wantError(t, err, false, "plugin loss/misdeclared", `its option "eta", of type float, the value "NaN"`)
}

func TestCrashesOfEveryKindAreNamed(t *testing.T) {
	host, _ := newUnrulyHost(t)
	for _, kind := range unrulyKinds {
		wantError(t, use(t.Context(), host, kind, "crash"), false, fmt.Sprint("plugin ", kind, "/unruly has ended (exit status 3)\nits log ends:\n  about to crash"))
	}
}

func TestOutputAfterTheHandshakeIsLoggedUnlessItFloods(t *testing.T) {
	host, logs := newUnrulyHost(t)
	if err := use(t.Context(), host, ports.KindTeacher, "noise"); err != nil {
		t.Fatal(err)
	}
	// The plugin's first line comes over gRPC, and may cut the long one in two.
	eventually(t, "the noise", func() bool {
		lines := logs.FilterMessageSnippet("noisenoise").Len()
		return lines == 1 || lines == 2
	})
	wantError(t, use(t.Context(), host, ports.KindTeacher, "flood"), false, "plugin teacher/unruly was stopped: it printed over 64 MiB in a minute\nits log ends:\n  flood")
	if logs.Len() > 2*shownLines || logs.FilterLevelExact(zap.WarnLevel).Len() == 0 {
		t.Errorf("%d lines were shown", logs.Len())
	}
}

// stall starts a call, and returns when the plugin has come to its fault. The test then gives the
// watch its ticks, whose own come too seldom to matter.
func stall(t *testing.T, host *Host, logs *observer.ObservedLogs, kind ports.Kind, fault string) (*watch, chan error) {
	logs.TakeAll()
	result := make(chan error, 1)
	go func() { result <- use(t.Context(), host, kind, fault) }()
	eventually(t, "the call", func() bool { return logs.FilterMessage("about to "+fault).Len() > 0 })
	p, _ := host.start(t.Context(), kind, "unruly")
	eventually(t, "the wait", func() bool {
		p.watch.lock.Lock()
		defer p.watch.lock.Unlock()
		return p.watch.waits > 0
	})
	return p.watch, result
}

func (w *watch) pass(timeouts int) {
	for range timeouts*ticksPerTimeout + 1 {
		w.tick()
	}
}

func TestHangsOfEveryKindAreEnded(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a plugin works")
	}
	host, logs := newUnrulyHost(t)
	for _, kind := range unrulyKinds {
		watch, result := stall(t, host, logs, kind, "hang")
		watch.pass(2)
		wantError(t, <-result, false, fmt.Sprint("plugin ", kind, "/unruly was stopped"), "5m0s", "--plugin-timeout", "its log ends:\n  about to hang")
		if logs.FilterMessageSnippet("will be ended in 4m0s").Len() == 0 {
			t.Errorf("%s: no warning came first", kind)
		}
	}
}

func TestAPluginAtWorkIsReportedAndEndedOnlyByTheUsersLimit(t *testing.T) {
	host, logs := newUnrulyHost(t)
	watch, result := stall(t, host, logs, ports.KindTeacher, "spin")
	for range 2*ticksPerTimeout + 1 {
		// As if a period had passed, in which the plugin had a tenth of a core.
		watch.effort.processor -= watch.period() / 10
		watch.tick()
	}
	if watch.child.verdict.Load() != nil || logs.FilterMessageSnippet("but may be at work").Len() != 2 {
		t.Fatal("it was killed, or not reported:", logs.All())
	}
	if runtime.GOOS == "linux" {
		before := watch.child.group.effort()
		eventually(t, "its work", func() bool { return !watch.child.group.effort().idleSince(before, time.Second) })
	}
	watch.lock.Lock()
	watch.limit = time.Hour
	watch.lock.Unlock()
	watch.tick()
	wantError(t, <-result, false, "plugin teacher/unruly was stopped: it gave no answer in 2h")
}

func TestAGraphThatTakesForEverIsGivenUp(t *testing.T) {
	host, logs := newUnrulyHost(t)
	watch, result := stall(t, host, logs, ports.KindBackbone, "spin")
	for range ticksPerTimeout + 1 {
		watch.effort.processor -= watch.period()
		watch.tick()
	}
	wantError(t, <-result, false, "plugin backbone/unruly was stopped: it gave no answer in 5m")
}

func TestNoTimeCountsWhileTheDeviceWorksOrNothingIsAsked(t *testing.T) {
	host, logs := newUnrulyHost(t)
	watch, result := stall(t, host, logs, ports.KindGenerator, "device")
	compiling := host.device.(pretendDevice).compiling
	<-compiling
	watch.pass(300)
	compiling <- struct{}{}
	err := <-result
	if watch.pass(300); watch.child.verdict.Load() != nil || logs.FilterLevelExact(zap.WarnLevel).Len() > 0 {
		t.Error(err, logs.All())
	}
}
