package parity

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
)

// census describes a model of torchvision or timm at full size, as it starts.
type census struct {
	Parameters int
	// Rates lists those of dropout and stochastic depth that are not zero, in the order of their use.
	Rates []float64
	State map[string]start
}

type start struct {
	Shape                    graph.Shape
	Mean, Deviation, Largest float64
	// Checksum weights each element of a tensor of integers by its place.
	Checksum float64
}

func TestEveryBaselineStartsAsInPyTorch(t *testing.T) {
	var recorded struct {
		Version int
		Models  map[string]census
	}
	decode(t, filepath.Join("testdata", "census"), &recorded, &recorded.Version)
	for name, want := range baselines {
		if got := recorded.Models[name].Parameters; got != want {
			t.Errorf("PyTorch's %s has %d parameters, not %d", name, got, want)
		}
	}
	for _, plugin := range builtin.All() {
		backbone, ok := plugin.(ports.Backbone)
		name := plugin.Manifest().Name
		if _, known := recorded.Models[name]; !ok || !known {
			continue
		}
		want := recorded.Models[name]
		delete(recorded.Models, name)
		t.Run(name, func(t *testing.T) {
			built := must(backbone.Build(t.Context(), ports.BackboneRequest{Batch: 2, Classes: classes, Training: true}))(t)
			want.checkState(t, built)
			if got := rates(built); !slices.EqualFunc(got, want.Rates, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
				t.Errorf("drops at the rates %v, and PyTorch at %v", got, want.Rates)
			}
			if !slices.Contains(graph.Ancestry(built.Outputs[ports.OutputLogits]), built.Layers[ports.LayerFinal]) {
				t.Error("the logits do not depend on the final layer")
			}
		})
	}
	if len(recorded.Models) > 0 {
		t.Errorf("no plugins for %v", slices.Sorted(maps.Keys(recorded.Models)))
	}
}

func (c census) checkState(t *testing.T, built ports.Model) {
	variables, parameters := built.Variables(), 0
	for name, node := range variables {
		variable := node.Op.(graph.Variable)
		if want := c.State[name]; !want.Shape.Equal(node.Shape) || !want.couldComeFrom(variable.Init) {
			t.Errorf("%s is %v %+v, and PyTorch's is %+v", name, node.Shape, variable.Init, want)
		}
		if variable.Trainable {
			parameters += node.Shape.Size()
		}
	}
	for name, array := range built.Unused {
		checksum := 0.0
		for i, value := range array.Values {
			checksum += float64(i+1) * float64(value)
		}
		if want, ok := c.State[name]; !ok || !want.Shape.Equal(array.Shape) || want.Checksum != checksum {
			t.Errorf("%s is %v with checksum %v, and PyTorch's is %+v", name, array.Shape, checksum, want)
		}
	}
	if tensors := len(variables) + len(built.Unused); parameters != c.Parameters || tensors != len(c.State) {
		t.Errorf("%d parameters and %d tensors; PyTorch has %d and %d", parameters, tensors, c.Parameters, len(c.State))
	}
}

// couldComeFrom allows five standard errors, and the record's rounding. The largest element tells a
// flat distribution from a Gaussian.
func (s start) couldComeFrom(init graph.Init) bool {
	const rounding = 1e-3
	deviation, count := init.Spread, float64(s.Shape.Size())
	tails := true
	switch init.Distribution {
	case graph.Flat:
		deviation, tails = deviation/math.Sqrt(3), s.Largest <= init.Spread*(1+rounding)
	case graph.Gaussian:
		tails = s.Largest > math.Sqrt(3)*deviation
	case graph.Fixed:
	}
	slack := deviation*(5/math.Sqrt(count)+rounding) + rounding*init.Centre
	return tails && math.Abs(s.Mean-init.Centre) <= slack && math.Abs(s.Deviation-deviation) <= slack
}

func rates(built ports.Model) (found []float64) {
	for _, node := range built.Nodes() {
		if node.Op != (graph.Map{Func: graph.Greater}) {
			continue
		}
		if _, ok := node.Inputs[0].Op.(graph.Random); ok {
			rate, _ := node.Inputs[1].Uniformly()
			found = append(found, rate)
		}
	}
	return found
}
