package icpnet

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

func tiny(t *testing.T, options ports.Options) ports.Model {
	t.Helper()
	all := ports.Options{"width": 8, "size": 32}
	maps.Copy(all, options)
	model, err := Plugin.Build(t.Context(), ports.BackboneRequest{Options: all, Batch: 2, Classes: 3, Training: true})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEachGroupOfTable2AddsOneModule(t *testing.T) {
	switches := []string{"rf_size", "feedback", "mfp", "fiam", "efm"}
	for group := 1; group <= len(switches)+1; group++ {
		options := ports.Options{}
		for i, name := range switches {
			options[name] = i < group-1
		}
		model := tiny(t, options)
		names := slices.Collect(maps.Keys(model.Variables()))
		has := func(part string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, part) })
		}
		wide := slices.ContainsFunc(model.Nodes(), func(node *graph.Node) bool {
			conv, ok := node.Op.(graph.Conv)
			depthwise := ok && conv.Makes == graph.ConvResult && conv.Groups > 1
			return depthwise && (conv.Dilation != [2]int{1, 1} || !node.Inputs[1].Shape[2:].Equal(graph.Shape{3, 3}))
		})
		found := ports.Options{"rf_size": wide, "feedback": has(".upsample."), "mfp": has("conv_99.conv_15."), "fiam": has(".conv_hor_1."), "efm": has("level_")}
		if !maps.Equal(found, options) || has("conv_99.conv_3.") == found["mfp"] || (model.Outputs[ports.OutputEdges] != nil) != found["efm"] {
			t.Errorf("group %d has %v", group, found)
		}
		for _, name := range []string{"ini", "cls"} {
			if !slices.Contains(graph.Ancestry(model.Outputs[ports.OutputLogits]), model.Layers[name]) {
				t.Errorf("the logits of group %d do not depend on layer %s", group, name)
			}
		}
	}
}

func TestPassesShareTheirWeights(t *testing.T) {
	published := slices.Sorted(maps.Keys(tiny(t, nil).Variables()))
	for passes := 1; passes <= 4; passes++ {
		model := tiny(t, ports.Options{"passes": passes})
		if got, want := masks(model), 1+7*passes; got != want || !slices.Equal(slices.Sorted(maps.Keys(model.Variables())), published) {
			t.Errorf("%d passes have %d residual branches, not %d, or other parameters", passes, got, want)
		}
	}
	if got := masks(tiny(t, ports.Options{"passes": 3, "feedback": false})); got != 8 {
		t.Errorf("without feedback there are %d residual branches, not those of one pass", got)
	}
}
