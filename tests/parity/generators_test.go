package parity

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/autodiff"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// bench/generator_fixture.py makes these fixtures.

// listener is a device that keeps the outputs of every run, as the plugins' processes ask for them.
type listener struct {
	ports.Compute
	t *testing.T
	// exact makes it keep those of the float64 reference, which has its own variables.
	exact bool
	// start replaces the input of that name.
	start []float32
	runs  []map[string][]float64
}

type heard struct {
	ports.Executable
	*listener
	program   graph.Program
	variables map[string][]float64
}

func (l *listener) Compile(ctx context.Context, program graph.Program) (ports.Executable, error) {
	executable, err := l.Compute.Compile(ctx, program)
	return &heard{Executable: executable, listener: l, program: program}, err
}

func (l *listener) read(nodes map[string]*graph.Node, tensors map[string]ports.Tensor) map[string][]float64 {
	all := map[string]ports.Array{}
	for name, node := range nodes {
		all[name] = ports.Array{Values: make([]float32, node.Shape.Size())}
		if err := l.Download(tensors[name], all[name].Values); err != nil {
			l.t.Error(err)
		}
	}
	return widenArrays(all)
}

func (h *heard) Run(ctx context.Context, tensors ports.Bindings) error {
	if h.start != nil {
		if err := h.Upload(tensors.Inputs["start"], h.start); err != nil {
			return err
		}
	}
	if h.exact && h.variables == nil {
		h.variables = h.read(h.program.Variables(), tensors.Variables)
	}
	if err := h.Executable.Run(ctx, tensors); err != nil || !h.exact {
		h.runs = append(h.runs, h.read(h.program.Outputs, tensors.Outputs))
		return err
	}
	outputs, updates, err := autodiff.Evaluate(h.program, h.read(h.program.Inputs(), tensors.Inputs), h.variables)
	maps.Copy(h.variables, updates)
	h.runs = append(h.runs, outputs)
	return err
}

// publishedGenerator has the keys and shapes of bdpy's AlexNetGenerator, under both their names.
func publishedGenerator(width int) model.InMemory {
	weights := model.InMemory{}
	add := func(name, alias string, out int, shape ...int) {
		for suffix, shape := range map[string]graph.Shape{".weight": shape, ".bias": {out}} {
			weights[alias+suffix] = ports.Array{Shape: shape, Values: perturbed(alias+suffix, shape, 4)}
			weights[name+suffix] = weights[alias+suffix]
		}
	}
	for i := range 3 {
		add(fmt.Sprint("defc", 7-i), fmt.Sprint("defc.", 2*i), 64*width, 64*width, 64*width)
	}
	in := 4 * width
	for i, name := range strings.Fields("deconv5 conv5_1 deconv4 conv4_1 deconv3 conv3_1 deconv2 deconv1 deconv0") {
		out, kernel := []int{4 * width, 8 * width, 4 * width, 4 * width, 2 * width, 2 * width, width, width / 2, 3}[i], 4
		if strings.HasPrefix(name, "conv") {
			kernel = 3
		}
		add(name, fmt.Sprint("deconv.", 2*i), out, in, out, kernel, kernel)
		in = out
	}
	return weights
}

func checkGenerators(t *testing.T, name string, device ports.Compute, exact bool, bound func(*summary) float64) {
	path := filepath.Join("testdata", "generators-"+name)
	f := load(t, path)
	var search struct {
		Version      int
		Decay, Upper float64
	}
	decode(t, path, &search, &search.Version)
	if folder := os.Getenv(wholeVariable); folder != "" {
		f.whole = filepath.Join(folder, "generators-"+name)
	}
	t.Setenv(pluginhost.FolderVariable, t.TempDir())
	spy := &listener{Compute: device, t: t, exact: exact}
	plugins := must(pluginhost.New(builtin.All(), spy, zap.NewNop()))(t)
	defer plugins.Close()
	generate := func(request reconstruct.Request) (last picture.Picture) {
		spy.runs, request.Take = nil, func(_ int, p picture.Picture) error { last = p; return nil }
		must(reconstruct.Studio{Plugins: plugins, Progress: rig.Silent{}}.Generate(t.Context(), request))(t)
		return last
	}
	layer := func(name string, centre, spread float64, shape ...int) reconstruct.Layer {
		whole := append(graph.Shape{f.Batch}, shape...)
		return reconstruct.Layer{Name: name, Features: reconstruct.InMemory(ports.Array{Shape: whole, Values: uniform(name, whole.Size(), centre, spread)}, nil)}
	}

	weights := ports.TrainedGenerator{Tensors: publishedGenerator(f.Width)}
	drawn := generate(reconstruct.Request{Generator: "gan", Options: ports.Options{"width": f.Width}, Weights: weights, Layers: []reconstruct.Layer{layer("features", 1, 2, 64*f.Width)}})
	got := map[string][]float64{"gan/levels": spy.runs[0]["levels"]}
	for _, level := range drawn.Pixels {
		got["gan/picture"] = append(got["gan/picture"], float64(level))
	}
	f.compare(t, got, bound, "gan/levels")
	f.compare(t, got, func(*summary) float64 { return 1 }, "gan/picture")

	backbone := perturbedCaffeNet(t, device, plugins, f)
	defer backbone.Close()
	bounds := filepath.Join(t.TempDir(), "fc7.txt")
	must(0, os.WriteFile(bounds, []byte(strings.Repeat(fmt.Sprint(search.Upper, " "), 64*f.Width)), 0o666))(t)
	request := reconstruct.Request{
		Generator: "icnn", Backbone: backbone, Weights: weights,
		Options: ports.Options{"iterations": f.Steps, "rate": f.Rate, "prior_decay": search.Decay, "pixel_decay": search.Decay, "bounds": bounds},
	}
	names := strings.Fields("conv1 conv2 conv3 conv4 conv5 fc6 fc7 fc8")
	for i, shape := range must(features.Shapes(t.Context(), backbone, names))(t) {
		request.Layers = append(request.Layers, layer(names[i], 0, 50, shape...))
	}
	for _, space := range []string{"prior/", "pixels/"} {
		if space == "pixels/" {
			request.Options["rate"] = 1.0 / 64
			request.Weights, request.Options["bounds"], spy.start = ports.TrainedGenerator{}, "", uniform("start", f.Batch*f.Size*f.Size*3, 0, 50)
		}
		generate(request)
		for _, run := range spy.runs {
			got[space+"levels"], got[space+"losses"] = run["levels"], append(got[space+"losses"], run["losses"]...)
		}
		f.compare(t, got, bound, space+"levels", space+"losses")
	}
}

func perturbedCaffeNet(t *testing.T, device ports.Compute, plugins ports.Plugins, f *fixture) *model.Model {
	m := must(model.New(t.Context(), device, plugins, model.Spec{Backbone: "caffenet", Options: ports.Options{"size": f.Size, "width": f.Width}, Classes: model.Numbered(classes)}))(t)
	for name, node := range must(m.Graph(t.Context(), 1, false))(t).Variables() {
		must(0, m.Set(name, perturbed(name, node.Shape, 2.5)))(t)
	}
	return m
}

func checkGeneratorsOnCPU(t *testing.T, name string, exact bool, bound func(*summary) float64) {
	device := must(cpu.New(cpu.Options{}))(t)
	defer device.Close()
	checkGenerators(t, name, device, exact, bound)
}

func TestGeneratorsReference(t *testing.T) { checkGeneratorsOnCPU(t, "small", true, referenceBound) }

func TestGeneratorsCPUSmall(t *testing.T) { checkGeneratorsOnCPU(t, "small", false, adapterBound) }

func TestGeneratorsCPUFull(t *testing.T) {
	if os.Getenv(wholeVariable) == "" {
		t.Skip("needs 3 GB of memory, and " + wholeVariable)
	}
	checkGeneratorsOnCPU(t, "full", false, adapterBound)
}
