package parity

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
	"github.com/percept-vision/percept/tests/rig"
)

// bench/gradcam_fixture.py records the maps, from the same weights and pictures.
func TestGradCAMIsPyTorchs(t *testing.T) {
	recorded := rig.Must(tensorfile.Read("testdata/gradcam.pth"))(t)
	for _, each := range []struct {
		backbone, size string
		options        ports.Options
	}{
		{"resnet18", "small", ports.Options{"size": 64}},
		{"vit_b_16", "small", ports.Options{"size": 64, "width": 8, "blocks": 2}},
		{"icpnet", "small", ports.Options{"size": 64, "width": 8}},
		{"resnet18", "full", nil},
		{"icpnet", "full", nil},
	} {
		name := each.backbone + "_" + each.size
		t.Run(name, func(t *testing.T) {
			if each.size == "full" && os.Getenv("PERCEPT_GRADCAM_FULL") == "" {
				t.Skip("set PERCEPT_GRADCAM_FULL=1 for the published size")
			}
			m := perturbedModel(t, model.Spec{Backbone: each.backbone, Options: each.options, Classes: make([]string, classes)})
			compared := 0
			for key, want := range recorded {
				if layer, ok := strings.CutPrefix(key, name+"/"); ok {
					compareGradCAM(t, m, layer, want, float64(recorded["float32_error/"+key].Values[0]))
					compared++
				}
			}
			if compared < 3 {
				t.Errorf("only %d layers are recorded", compared)
			}
		})
	}
}

func perturbedModel(t *testing.T, spec model.Spec) *model.Model {
	const gain = 2
	compute, plugins := rig.Start(t)
	m := rig.Must(model.New(t.Context(), compute, plugins, spec))(t)
	tensors := map[string]ports.Array{}
	for name, node := range rig.Must(m.Graph(t.Context(), 2, true))(t).Variables() {
		tensors[name] = ports.Array{Shape: node.Shape, Values: perturbed(name, node.Shape, gain)}
	}
	if err := m.Load(tensors); err != nil {
		t.Fatal(err)
	}
	return m
}

func compareGradCAM(t *testing.T, m *model.Model, layer string, want ports.Array, theirError float64) {
	observer, input := model.NewObserver(m), m.Input()
	defer observer.Close()
	pictures, explained := make([]picture.Picture, want.Shape[0]), make([]int, want.Shape[0])
	for i := range pictures {
		pictures[i], explained[i] = picture.New(input.Size, input.Size, input.Channels), i
		pictures[i].Pixels = choices(fmt.Sprint("picture/", i), len(pictures[i].Pixels), 256, func(level int) uint8 { return uint8(level) })
	}
	got := rig.Must(observer.GradCAM(t.Context(), pictures, explained, layer))(t)
	if !slices.Equal(got.Shape, want.Shape) {
		t.Fatalf("%s: the maps are %v, not %v", layer, got.Shape, want.Shape)
	}
	peak, worst := float64(slices.Max(want.Values)), 0.0
	for i, value := range want.Values {
		worst = max(worst, math.Abs(float64(got.Values[i]-value)))
	}
	if layer == "side2" { // a normalisation of planes cancels its map, so PyTorch's is only rounding error
		if peak > 1e-15 || slices.Max(got.Values) != 0 {
			t.Errorf("%s is not blank: its peak is %g, and PyTorch's %g", layer, slices.Max(got.Values), peak)
		}
		return
	}
	t.Logf("%s %v: within %.1e of the peak, and PyTorch's float32 within %.1e", layer, got.Shape, worst/peak, theirError/peak)
	if !(theirError < 1e-2*peak && worst <= max(1e-3*peak, 5*theirError)) {
		t.Errorf("%s: off by %g, where the peak is %g", layer, worst, peak)
	}
}
