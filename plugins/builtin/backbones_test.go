package builtin

import (
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

func buildEach(t *testing.T, request ports.BackboneRequest, check func(name string, model ports.Model, err error)) {
	request.Classes = 3
	for _, plugin := range backbones() {
		model, err := plugin.(ports.Backbone).Build(t.Context(), request)
		check(plugin.Manifest().Name, model, err)
	}
}

func TestOneSettingScalesEveryBackbone(t *testing.T) {
	options := ports.Options{"size": 48, "width": 24, "blocks": 1}
	buildEach(t, ports.BackboneRequest{Options: options, Batch: 2}, func(name string, model ports.Model, err error) {
		if err != nil {
			t.Fatal(name, err)
		}
		logits := model.Outputs[ports.OutputLogits]
		if !logits.Shape.Equal(graph.Shape{2, 3}) || model.Input.Size != 48 || !slices.Contains(graph.Ancestry(logits), model.Layers[ports.LayerFinal]) {
			t.Errorf("%s gives %v from %+v, or not through its final layer", name, logits.Shape, model.Input)
		}
		if model.Inputs()[graph.NoiseInput] != nil || len(model.Updates) > 0 {
			t.Errorf("%s draws random numbers or changes in inference", name)
		}
	})
}

// The families that refuse are those whose PyTorch models raise an error.
func TestSizesThatABackboneCannotTake(t *testing.T) {
	for _, c := range []struct {
		size, width, batch int
		refusing           []string
		message            string
	}{
		{28, 8, 2, []string{"icpnet", "vgg", "vit", "convnext"}, "option size must be"},
		{3, 8, 2, []string{"icpnet", "vgg", "vit", "convnext", "swin"}, "option size must be"},
		{32, 8, 1, []string{"resnet"}, "a batch of one image"},
		{32, 12, 2, []string{""}, "width must be a multiple of 8"},
	} {
		request := ports.BackboneRequest{Options: ports.Options{"size": c.size, "width": c.width, "blocks": 2}, Batch: c.batch, Training: true}
		buildEach(t, request, func(name string, _ ports.Model, err error) {
			refuses := slices.ContainsFunc(c.refusing, func(family string) bool { return strings.HasPrefix(name, family) })
			if refuses != (err != nil) || refuses && (!ports.IsBadInput(err) || !strings.Contains(err.Error(), c.message)) {
				t.Errorf("%s with %+v gave %v", name, c, err)
			}
		})
	}
}
