package icpnet

import (
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

func TestDefaultsAreThePublishedModel(t *testing.T) {
	model, err := Plugin.Build(t.Context(), ports.BackboneRequest{Batch: 2, Classes: 10})
	if err != nil {
		t.Fatal(err)
	}
	variables, count := model.Variables(), 0
	for _, variable := range variables {
		count += variable.Shape.Size()
	}
	if count != 18_638_727 || len(variables) != 310 {
		t.Errorf("%d parameters in %d tensors", count, len(variables))
	}
	for name, want := range map[string]graph.Shape{"stem": {2, 112, 112, 64}, "stage4": {2, 14, 14, 512}, "side2": {2, 56, 56, 128}, "decoder3": {2, 112, 112, 64}, "pooled": {2, 512}} {
		if layer := model.Layers[name]; layer == nil || !layer.Shape.Equal(want) {
			t.Errorf("layer %s is %v, want shape %v", name, layer, want)
		}
	}
	if model.Layers["ini"] != model.Layers["stem"] || model.Layers["cls"] != model.Layers["side4"] || model.Layers[ports.LayerFinal] != model.Layers["side4"] {
		t.Error("the layers for Grad-CAM are not the stem and the last side output")
	}
	for name := range model.Unused {
		if variables[name] != nil {
			t.Errorf("%s is in use", name)
		}
	}
	if len(model.Unused) != 42 {
		t.Errorf("%d tensors of the authors' checkpoints are skipped", len(model.Unused))
	}
	for name, want := range map[string]graph.Init{"output.weight": graph.Normal(0.02), "output.bias": {}, "LNend.weight": graph.Fill(1), "s1_g.dw_1.LN_1.bias": {}} {
		if got := variables[name].Op.(graph.Variable).Init; got != want {
			t.Errorf("%s starts as %+v, want %+v", name, got, want)
		}
	}
}

func TestDropoutActsOnlyInTraining(t *testing.T) {
	// One mask for the entry layer, one for each of 4 SL and 3 IL layers in both passes.
	for training, want := range map[bool]int{false: 0, true: 15} {
		model, err := Plugin.Build(t.Context(), ports.BackboneRequest{Options: ports.Options{"width": 8, "size": 48}, Batch: 1, Classes: 3, Training: training})
		if err != nil {
			t.Fatal(err)
		}
		if got := masks(model); got != want {
			t.Errorf("training %v: %d masks, want %d", training, got, want)
		}
	}
}

func masks(model ports.Model) (count int) {
	for _, node := range model.Nodes() {
		if _, ok := node.Op.(graph.Random); ok {
			count++
		}
	}
	return count
}

func TestSizesThatCannotWork(t *testing.T) {
	for want, options := range map[string]ports.Options{
		"width must be a multiple of 8, not 20":  {"width": 20},
		"size must be a multiple of 16, not 100": {"size": 100},
		"size must be from 32 to 1024":           {"size": 16},
		"dropout must be from 0 to 0.99":         {"dropout": 1},
	} {
		if _, err := Plugin.Resolve(options); !ports.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want bad input: %s", options, err, want)
		}
	}
}
