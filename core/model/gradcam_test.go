package model

import (
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// tests/parity compares the maps with PyTorch's.

func explain(t *testing.T, m *Model, layer string) (ports.Array, error) {
	observer := NewObserver(m)
	defer observer.Close()
	block := rig.Must(rig.Cycle(1).Picture(0))(t)
	return observer.GradCAM(t.Context(), []picture.Picture{block, block}, []int{0, 1}, layer)
}

func TestEveryFamilyHasGradCAMAtItsFirstAndFinalLayers(t *testing.T) {
	for _, backbone := range []string{"vgg16", "swin_b", "convnext_base", "mambaout_base"} {
		m, _ := small(t, backbone, 2)
		for _, layer := range []string{NewObserver(m).Layers()[0], ports.LayerFinal} {
			maps := rig.Must(explain(t, m, layer))(t)
			if len(maps.Shape) != 3 || slices.Min(maps.Values) < 0 || layer != ports.LayerFinal && slices.Equal(maps.Row(0), maps.Row(1)) {
				t.Errorf("%s at %s: %v", backbone, layer, maps)
			}
		}
	}
}

func TestALayerWithoutGradCAMIsExplained(t *testing.T) {
	for backbone, causes := range map[string]map[string]string{
		"icpnet":   {"pooled": "no places", "decoder1": "no gradient", "stag2": `"stage2"?`},
		"vit_b_16": {"encoder.layers.encoder_layer_0": "only its class token"},
	} {
		m, _ := small(t, backbone, 2)
		for layer, cause := range causes {
			if _, err := explain(t, m, layer); !ports.IsBadInput(err) || !strings.Contains(err.Error(), cause) || slices.Contains(NewObserver(m).Layers(), layer) {
				t.Errorf("%s: got %v, want %q", layer, err, cause)
			}
		}
	}
}

func TestALayerThatIsReadByPlaceShowsEachPlacesPartOfTheLogit(t *testing.T) {
	compute, plugins := rig.Start(t)
	m := rig.Must(New(t.Context(), compute, plugins, Spec{Backbone: "endstop", Options: ports.Options{"width": 8, "size": 64}, Classes: Numbered(2)}))(t)
	if err := m.Initialise(1); err != nil {
		t.Fatal(err)
	}
	// Of the 2 × 2 places, the first speaks for class 0, and the others speak more against it.
	tensors := rig.Must(m.Weights())(t).Tensors
	clear(tensors["fc.bias"].Values)
	against, only := tensors["fc.weight"].Row(0), tensors["fc.weight"].Row(1)
	for at := range against {
		if against[at], only[at] = -1, 0; at < len(against)/4 {
			against[at], only[at] = 1, 1
		}
	}
	if err := m.Load(tensors); err != nil {
		t.Fatal(err)
	}
	block := rig.Must(rig.Cycle(1).Picture(0))(t)
	part := rig.Must(NewObserver(m).Observe(t.Context(), []picture.Picture{block}, ports.OutputLogits))(t)[ports.OutputLogits].Values[1]
	if got := rig.Must(explain(t, m, ports.LayerFinal))(t).Row(0); !(got[0] > 0.999*part && got[0] < 1.001*part) || slices.Max(got[1:]) != 0 {
		t.Errorf("the map is %v, where the first place gives %v", got, part)
	}
}
