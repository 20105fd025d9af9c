package parity

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/zap/zaptest"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/descent"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/train"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

func TestMain(m *testing.M) {
	if sdk.Requested() {
		sdk.Serve(builtin.All()...)
	}
	os.Exit(m.Run())
}

// subject is a fixture's experiment, as the plugins' processes describe it.
type subject struct {
	*fixture
	plugins    ports.Plugins
	name       string
	backbone   graph.Program
	losses     []train.Loss
	optimizer  descent.Optimizer
	parameters map[string]ports.Array
}

func newSubject(t *testing.T, backbone string, f *fixture) subject {
	t.Setenv(pluginhost.FolderVariable, t.TempDir())
	host := must(pluginhost.New(builtin.All(), nil, zaptest.NewLogger(t)))(t)
	t.Cleanup(host.Close)
	s := subject{
		fixture: f, name: backbone, plugins: host, parameters: map[string]ports.Array{},
		losses: []train.Loss{{Name: "cross-entropy", Plugin: must(host.Loss(t.Context(), "cross-entropy"))(t), Weight: 1}},
	}
	// PyTorch cannot repeat our random numbers, so both sides are given theirs.
	s.backbone = s.build(t, true).Rewrite(graph.New(), func(g *graph.Graph, old *graph.Node, _ []*graph.Node) *graph.Node {
		if random, ok := old.Op.(graph.Random); ok {
			return g.Input(drawInput(int(random.Site)), old.Shape...)
		}
		return nil
	})
	for name, node := range s.backbone.Variables() {
		if want := cmp.Or(f.Tensors[gradient+name], f.Tensors[statistics+name]); want == nil || !want.Shape.Equal(node.Shape) {
			t.Fatalf("PyTorch has no tensor %s of shape %v", name, node.Shape)
		}
		values := perturbed(name, node.Shape, f.Gain)
		for i, value := range f.Nudged[name] {
			values[i] = value
		}
		s.parameters[name] = ports.Array{Shape: node.Shape, Values: values}
	}
	return s
}

func newICPNet(t *testing.T, size string) subject {
	f := load(t, filepath.Join("testdata", size))
	if count := len(f.names(gradient)); count != 310 || f.cancelled != 44 {
		t.Fatalf("the fixture has %d gradients, of which %d are zero; ICPNet has 310 and 44", count, f.cancelled)
	}
	if folder := os.Getenv(wholeVariable); folder != "" {
		f.whole = filepath.Join(folder, size)
	}
	f.Options = ports.Options{"width": f.Width, "size": f.Size, "dropout": 0}
	s := newSubject(t, "icpnet", f)
	s.losses = append(s.losses, train.Loss{Name: "hed", Plugin: must(s.plugins.Loss(t.Context(), "hed"))(t), Weight: f.EdgeWeight})
	s.optimizer = descent.Optimizer{Name: descent.SGD, Momentum: f.Momentum, WeightDecay: f.WeightDecay}
	return s
}

func (s subject) build(t *testing.T, training bool) ports.Model {
	request := ports.BackboneRequest{Options: s.Options, Batch: s.Batch, Classes: classes, Training: training}
	return must(must(s.plugins.Backbone(t.Context(), s.name))(t).Build(t.Context(), request))(t)
}

// onDevice gives the model with the perturbed variables.
func (s subject) onDevice(t *testing.T, device ports.Compute) *model.Model {
	m := must(model.New(t.Context(), device, s.plugins, model.Spec{Backbone: s.name, Options: s.Options, Classes: make([]string, classes)}))(t)
	if err := m.Load(s.parameters); err != nil {
		t.Fatal(err)
	}
	return m
}

// gradients is the objective that training uses, with its gradients as outputs.
func (s subject) gradients(t *testing.T) graph.Program {
	objective := must(train.NewObjective(t.Context(), s.backbone, s.losses))(t)
	for name, node := range objective.Gradients {
		objective.Outputs[gradient+name] = node
	}
	return objective.Program
}

// recordChange takes off the first values, beside which the change of a parameter is too small to see.
func (s subject) recordChange(got map[string][]float64, trained map[string][]float64) {
	for name, first := range s.parameters {
		for i, value := range trained[name] {
			got[change+name] = append(got[change+name], value-float64(first.Values[i]))
		}
	}
}

func widen[T any](named map[string]T, values func(T) []float32) map[string][]float64 {
	wide := map[string][]float64{}
	for name, tensor := range named {
		wide[name] = make([]float64, len(values(tensor)))
		for i, value := range values(tensor) {
			wide[name][i] = float64(value)
		}
	}
	return wide
}

func widenArrays(named map[string]ports.Array) map[string][]float64 {
	return widen(named, func(array ports.Array) []float32 { return array.Values })
}
