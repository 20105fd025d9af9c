package model

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func tiny(t *testing.T) (*Model, ports.Compute, ports.Plugins) {
	compute, plugins := rig.Start(t)
	spec := Spec{Backbone: "icpnet", Options: rig.Tiny(), Classes: []string{"a", "b", "c"}, Mean: []float64{0.25}}
	m := rig.Must(New(t.Context(), compute, plugins, spec))(t)
	if err := m.Initialise(7); err != nil {
		t.Fatal(err)
	}
	return m, compute, plugins
}

func TestWeightsMakeTheSameModel(t *testing.T) {
	m, compute, plugins := tiny(t)
	weights := rig.Must(m.Weights())(t)
	again := rig.Must(Open(t.Context(), compute, plugins, m.spec, InMemory(weights.Tensors)))(t)
	if !reflect.DeepEqual(rig.Must(again.Weights())(t), weights) || len(m.Names()) != 310 || again.Input().Mean[0] != 0.25 {
		t.Errorf("%d tensors, input %+v", len(weights.Tensors), again.Input())
	}
	if err := again.Initialise(8); err != nil || reflect.DeepEqual(rig.Must(again.Weights())(t), weights) {
		t.Error("the seed has no effect", err)
	}
}

func TestMismatchedWeightsAreNamed(t *testing.T) {
	m, compute, plugins := tiny(t)
	weights := rig.Must(m.Weights())(t)
	weights.Tensors["head.bias"], weights.Tensors["LNend.bias"] = weights.Tensors["linear.bias"], weights.Tensors["linear.bias"]
	delete(weights.Tensors, "linear.bias")
	_, err := Open(t.Context(), compute, plugins, m.spec, InMemory(weights.Tensors))
	for _, want := range []string{`"linear.bias" is missing`, `"head.bias" is not one of`, `"LNend.bias" is [3], not [64]`, "trained with other options"} {
		if !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnyNumberOfPicturesGetsEachOnesOwnAnswer(t *testing.T) {
	m, _, _ := tiny(t)
	observer, data := NewObserver(m), rig.Cycle(43)
	defer observer.Close()
	var pictures []picture.Picture
	for i := range data {
		pictures = append(pictures, rig.Must(data.Picture(i))(t))
	}
	same := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
	together := rig.Must(observer.Observe(t.Context(), pictures, ports.OutputLogits, ports.OutputEdges))(t)
	for i := range pictures {
		for name, alone := range rig.Must(observer.Observe(t.Context(), pictures[i:i+1], ports.OutputLogits, ports.OutputEdges))(t) {
			if !slices.EqualFunc(alone.Values, together[name].Row(i), same) || slices.EqualFunc(alone.Values, together[name].Row((i+1)%42), same) {
				t.Fatalf("%s of picture %d are not its own", name, i)
			}
		}
	}
	if len(observer.programs) != len(batchSizes) || !slices.Equal(together[ports.OutputEdges].Shape, []int{43, 32, 32, 1}) {
		t.Errorf("%d programs, edges %v", len(observer.programs), together[ports.OutputEdges].Shape)
	}
	if only := rig.Must(observer.Observe(t.Context(), pictures[:1], ports.OutputLogits))(t); len(only) != 1 {
		t.Errorf("%d outputs", len(only))
	}
	if _, err := observer.Observe(t.Context(), pictures[:1], "edge"); !ports.IsBadInput(err) || !strings.Contains(err.Error(), `"edges"?`) {
		t.Error(err)
	}
}
