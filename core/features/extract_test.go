package features

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func smallCaffeNet(t *testing.T) *model.Model {
	device, plugins := rig.Start(t)
	m := rig.Must(model.New(t.Context(), device, plugins, model.Spec{Backbone: "caffenet", Options: ports.Options{"size": 67, "width": 8}, Classes: model.Numbered(3)}))(t)
	if err := m.Initialise(1); err != nil {
		t.Fatal(err)
	}
	return m
}

// noise has pictures of many sizes, in grey and in colour.
func noise(count int) (pictures Pictures, all []picture.Picture) {
	random := rand.NewChaCha8([32]byte{})
	for i := range count {
		p := picture.New(20+3*i, 100-2*i, 1+2*(i%2))
		_, _ = random.Read(p.Pixels)
		all, pictures.Names = append(all, p), append(pictures.Names, fmt.Sprint("folder/", i, ".png"))
	}
	pictures.Read = func(index int) (picture.Picture, error) { return all[index], nil }
	return pictures, all
}

func TestFeaturesAreTheObserversWithChannelsFirst(t *testing.T) {
	m, layers := smallCaffeNet(t), []string{"relu6", "conv1", "logits"}
	pictures, all := noise(mostPictures + 3)
	got := rig.Must(Collect(t.Context(), m, layers, pictures, rig.Silent{}))(t)
	want := rig.Must(model.NewObserver(m).Observe(t.Context(), all, layers...))(t)
	if !slices.Equal(got[1].Shape, []int{len(all), 12, 15, 15}) || !slices.Equal(got[0].Shape, []int{len(all), 512}) {
		t.Fatal(got[0].Shape, got[1].Shape)
	}
	for i, layer := range layers {
		channels := got[i].Shape[1]
		places, scale := len(got[i].Row(0))/channels, float64(slices.Max(want[layer].Values))
		for sample := range all {
			for unit, value := range got[i].Row(sample) {
				if other := want[layer].Row(sample)[unit%places*channels+unit/places]; !(math.Abs(float64(value-other)) < 1e-5*scale) {
					t.Fatalf("%s of picture %d has %v at %d, not %v", layer, sample, value, unit, other)
				}
			}
		}
	}
}

func TestEveryLayerOfEveryFamilyCanBeTaken(t *testing.T) {
	device, plugins := rig.Start(t)
	pictures, _ := noise(2)
	options := ports.Options{"size": 32, "width": 8, "blocks": 1}
	for _, backbone := range []string{"icpnet", "vgg11", "resnet50", "vit_b_16", "swin_t", "convnext_tiny", "mambaout_femto"} {
		m := rig.Must(model.New(t.Context(), device, plugins, model.Spec{Backbone: backbone, Options: options, Classes: model.Numbered(3)}))(t)
		if err := m.Initialise(1); err != nil {
			t.Fatal(err)
		}
		var layers []string
		for _, layer := range rig.Must(model.Layers(t.Context(), plugins, backbone, options))(t) {
			layers = append(layers, layer.Name)
		}
		arrays := rig.Must(Collect(t.Context(), m, layers, pictures, rig.Silent{}))(t)
		for before, after := range map[string]string{"classifier.3": "classifier.4", "layer2.0.bn2": "layer2.0.relu_1", "layer2.0.add": "layer2.0"} {
			if at := slices.Index(layers, before); at >= 0 {
				raw, rectified := arrays[at].Values, arrays[slices.Index(layers, after)].Values
				if slices.Min(raw) >= 0 || !slices.EqualFunc(raw, rectified, func(a, b float32) bool { return max(a, 0) == b }) {
					t.Errorf("%s's %s is not the ReLU of %s", backbone, after, before)
				}
			}
		}
		if final := arrays[slices.Index(layers, ports.LayerFinal)]; slices.Equal(final.Row(0), final.Row(1)) {
			t.Errorf("%s gives two pictures the same features", backbone)
		}
	}
}

func TestOnlyWhatALayerNeedsIsComputed(t *testing.T) {
	if variables := rig.Must(smallCaffeNet(t).Features(t.Context(), 2, []string{"conv2"}))(t).Variables(); len(variables) != 4 {
		t.Errorf("two convolutions read %v", variables)
	}
}

func TestMistakes(t *testing.T) {
	m := smallCaffeNet(t)
	pictures, _ := noise(2)
	_, unknown := Collect(t.Context(), m, []string{"rellu6"}, pictures, rig.Silent{})
	_, twice := Collect(t.Context(), m, []string{"fc6", "fc6"}, pictures, rig.Silent{})
	_, equal := Pictures{Names: []string{"a/cat.png", "b/cat.jpg"}}.Labels()
	for words, err := range map[string]error{`did you mean "relu6"`: unknown, "given twice": twice, `both have the label "cat"`: equal} {
		if !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %s", err, words)
		}
	}
}
