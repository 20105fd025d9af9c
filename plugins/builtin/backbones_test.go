package builtin

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

func buildEach(t *testing.T, request ports.BackboneRequest, check func(name string, model ports.Model, err error)) {
	request.Classes = 3
	for _, plugin := range All() {
		// endstop has options of its own.
		if manifest := plugin.Manifest(); manifest.Kind != ports.KindBackbone || manifest.Name == "endstop" {
			continue
		}
		model, err := plugin.(ports.Backbone).Build(t.Context(), request)
		check(plugin.Manifest().Name, model, err)
	}
}

func TestOneSettingScalesEveryBackbone(t *testing.T) {
	options := ports.Options{"size": 80, "width": 24, "blocks": 1}
	buildEach(t, ports.BackboneRequest{Options: options, Batch: 2}, func(name string, model ports.Model, err error) {
		if err != nil {
			t.Fatal(name, err)
		}
		logits := model.Outputs[ports.OutputLogits]
		if !logits.Shape.Equal(graph.Shape{2, 3}) || model.Input.Size != 80 || !slices.Contains(graph.Ancestry(logits), model.Layers[ports.LayerFinal]) {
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
		{28, 8, 2, []string{"icpnet", "vgg", "vit", "convnext", "caffenet"}, "option size must be"},
		{3, 8, 2, []string{"icpnet", "vgg", "vit", "convnext", "swin", "caffenet"}, "option size must be"},
		{32, 8, 1, []string{"resnet", "caffenet"}, "a batch of one image|size must be at least 67"},
		{80, 12, 2, []string{""}, "width must be a multiple of 8"},
	} {
		request := ports.BackboneRequest{Options: ports.Options{"size": c.size, "width": c.width, "blocks": 2}, Batch: c.batch, Training: true}
		buildEach(t, request, func(name string, _ ports.Model, err error) {
			refuses := slices.ContainsFunc(c.refusing, func(family string) bool { return strings.HasPrefix(name, family) })
			if refuses != (err != nil) || refuses && (!ports.IsBadInput(err) || !regexp.MustCompile(c.message).MatchString(err.Error())) {
				t.Errorf("%s with %+v gave %v", name, c, err)
			}
		})
	}
}
