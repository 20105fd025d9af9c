package parity

import (
	"os"
	"testing"

	"go.uber.org/zap/zaptest"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/graph"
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
	options    ports.Options
	backbone   graph.Program
	losses     []train.Loss
	optimizer  train.Optimizer
	parameters map[string]ports.Array
}

func newSubject(t *testing.T, size string) subject {
	t.Setenv(pluginhost.FolderVariable, t.TempDir())
	host := must(pluginhost.New(builtin.All(), nil, zaptest.NewLogger(t)))(t)
	t.Cleanup(host.Close)
	f := load(t, size)
	s := subject{
		fixture: f, plugins: host, options: ports.Options{"width": f.Width, "size": f.Size, "dropout": 0},
		losses: []train.Loss{
			{Name: "cross-entropy", Plugin: must(host.Loss(t.Context(), "cross-entropy"))(t), Weight: 1},
			{Name: "hed", Plugin: must(host.Loss(t.Context(), "hed"))(t), Weight: f.EdgeWeight},
		},
		optimizer:  train.Optimizer{Name: train.SGD, Momentum: f.Momentum, WeightDecay: f.WeightDecay},
		parameters: map[string]ports.Array{},
	}
	request := ports.BackboneRequest{Options: s.options, Batch: f.Batch, Classes: classes, Training: true}
	s.backbone = must(must(host.Backbone(t.Context(), "icpnet"))(t).Build(t.Context(), request))(t).Program
	for name, node := range s.backbone.Variables() {
		if want := f.Tensors[gradient+name]; want == nil || !want.Shape.Equal(node.Shape) {
			t.Fatalf("PyTorch has no parameter %s of shape %v", name, node.Shape)
		}
		s.parameters[name] = ports.Array{Shape: node.Shape, Values: perturbed(name, node.Shape)}
	}
	return s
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
		for _, value := range values(tensor) {
			wide[name] = append(wide[name], float64(value))
		}
	}
	return wide
}

func widenArrays(named map[string]ports.Array) map[string][]float64 {
	return widen(named, func(array ports.Array) []float32 { return array.Values })
}
