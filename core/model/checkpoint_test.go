package model

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func small(t *testing.T, backbone string, classes int) (*Model, func(InMemory, ...string) (*Model, error)) {
	compute, plugins := rig.Start(t)
	spec := Spec{Backbone: backbone, Options: ports.Options{"width": 8, "size": 32, "blocks": 1}, Classes: Numbered(classes)}
	m := rig.Must(New(t.Context(), compute, plugins, spec))(t)
	if err := m.Initialise(1); err != nil {
		t.Fatal(err)
	}
	return m, func(tensors InMemory, classes ...string) (*Model, error) {
		spec.Classes = classes
		return Open(t.Context(), compute, plugins, spec, tensors)
	}
}

func TestForeignNamesAndAnyNumberOfClassesLoad(t *testing.T) {
	formerly := strings.NewReplacer(".mlp.0.", ".mlp.linear_1.", ".mlp.3.", ".mlp.linear_2.")
	for backbone, classes := range map[string]int{"resnet18": 7, "vit_b_16": 2, "mambaout_base": 1000} {
		m, open := small(t, backbone, classes)
		want := rig.Must(m.Weights())(t)
		for _, prefix := range []string{"", "module.", "model._orig_mod."} {
			foreign := InMemory{}
			for name, array := range want.Tensors {
				foreign[prefix+formerly.Replace(name)] = array
			}
			if got := rig.Must(rig.Must(open(foreign))(t).Weights())(t); !reflect.DeepEqual(got, want) {
				t.Errorf("%s changed, with the prefix %q", backbone, prefix)
			}
		}
	}
}

func TestUnusedTensorsAreSavedForPyTorchAndNeverNeeded(t *testing.T) {
	m, open := small(t, "swin_b", 3)
	tensors := rig.Must(m.Weights())(t).Tensors
	if index := tensors["features.1.0.attn.relative_position_index"]; len(index.Values) != 49*49 {
		t.Errorf("the index of positions is %v", index)
	}
	maps.DeleteFunc(tensors, func(name string, _ ports.Array) bool { return strings.HasSuffix(name, "_index") })
	rig.Must(open(tensors))(t)

	m, open = small(t, "icpnet", 3)
	tensors = rig.Must(m.Weights())(t).Tensors
	if _, saved := tensors["IPA_FP.LN_1.weight"]; saved {
		t.Error("a tensor without values was saved")
	}
	tensors["IPA_FP.LN_1.weight"] = ports.Array{Shape: []int{1}, Values: []float32{float32(math.NaN())}}
	rig.Must(open(tensors))(t)
}

func TestWeightsThatWouldMisleadAreRefused(t *testing.T) {
	m, open := small(t, "resnet18", 3)
	tensors := rig.Must(m.Weights())(t).Tensors
	expect := func(cause string, classes ...string) {
		t.Helper()
		if _, err := open(tensors, classes...); !ports.IsBadInput(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	expect("have 3 classes, but 2 are named", "a", "b")
	tensors["fc.bias"].Values[1] = float32(math.Inf(1))
	expect(`"fc.bias" holds NaN or infinity`)
	delete(tensors, "fc.bias")
	expect(`"fc.bias" is missing: it would be [3]`)
	for _, name := range slices.Collect(maps.Keys(tensors)) {
		tensors["twin."+name] = tensors[name]
	}
	expect("more are unknown")
}
