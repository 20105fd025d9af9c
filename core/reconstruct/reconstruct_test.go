package reconstruct

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// bench has a small CaffeNet with random weights, and the features of some blocks.
type bench struct {
	*testing.T
	Studio
	backbone *model.Model
	pictures features.Pictures
}

func newBench(t *testing.T, threads int) bench {
	t.Setenv(pluginhost.FolderVariable, t.TempDir())
	device := rig.Must(cpu.New(cpu.Options{Threads: threads}))(t)
	plugins := rig.Must(pluginhost.New(builtin.All(), device, zap.NewNop()))(t)
	t.Cleanup(device.Close)
	t.Cleanup(plugins.Close)
	m := rig.Must(model.New(t.Context(), device, plugins, model.Spec{Backbone: "caffenet", Options: ports.Options{"size": 67, "width": 8}, Classes: model.Numbered(3)}))(t)
	if err := m.Initialise(1); err != nil {
		t.Fatal(err)
	}
	return bench{t, Studio{plugins, rig.Silent{}}, m, features.FromDataset(rig.Cycle(6))}
}

func (b bench) layers(names ...string) (layers []Layer) {
	for i, array := range rig.Must(features.Collect(b.Context(), b.backbone, names, b.pictures, rig.Silent{}))(b.T) {
		layers = append(layers, Layer{Name: names[i], Features: InMemory(array, b.pictures.Names)})
	}
	return layers
}

func (b bench) lesson(changes ports.Options) Lesson {
	options := ports.Options{"size": 14, "channels": 1, "width": 4, "steps": 3, "batch": 6, "rate": 0.003}
	maps.Copy(options, changes)
	return Lesson{Generator: "gan", Options: options, Backbone: b.backbone, Layer: "relu6", Pictures: b.pictures, Seed: 1}
}

func (b bench) train(changes ports.Options) ports.TrainedGenerator {
	return rig.Must(b.Train(b.Context(), b.lesson(changes)))(b.T).TrainedGenerator
}

func (b bench) try(request Request) (pictures []picture.Picture, warnings string, err error) {
	request.Take = func(_ int, p picture.Picture) error { pictures = append(pictures, p); return nil }
	outcome, err := b.Generate(b.Context(), request)
	for _, warning := range outcome.Warnings {
		warnings += fmt.Sprintln(warning.Sample, warning.Text)
	}
	return pictures, warnings, err
}

func (b bench) draw(request Request) []picture.Picture {
	b.Helper()
	pictures, warnings, err := b.try(request)
	if err != nil || warnings != "" {
		b.Fatal(err, warnings)
	}
	return pictures
}

// recognise demands that each picture is clearly nearer its own block than those of the other classes.
func (b bench) recognise(pictures []picture.Picture) {
	b.Helper()
	for i, p := range pictures {
		var distances [3]float64
		for class := range distances {
			for j, level := range rig.Must(b.pictures.Read(class))(b.T).Resize(p.Width, p.Height).Pixels {
				distances[class] += math.Pow(float64(level)-float64(p.Pixels[j*p.Channels]), 2)
			}
		}
		if own := distances[i%3]; own > 0.9*min(distances[(i+1)%3], distances[(i+2)%3]) {
			b.Errorf("picture %d is at %v from the classes", i, distances)
		}
	}
}

func TestGeneratorsShowWhatWasSeen(t *testing.T) {
	b := newBench(t, 0)
	weights := b.train(ports.Options{"steps": 80})
	b.recognise(b.draw(Request{Generator: "gan", Weights: weights, Layers: b.layers("relu6")}))
	search := Request{Generator: "icnn", Options: ports.Options{"iterations": 40}, Backbone: b.backbone, Layers: b.layers("conv1", "fc6")}
	b.recognise(b.draw(search))
	search.Weights = weights
	b.recognise(b.draw(search))
	// One step scores only the start, which is then the gan's own picture.
	search.Layers, search.Options = b.layers("conv1", "relu6"), ports.Options{"iterations": 1}
	b.recognise(b.draw(search))
}

func TestEachLossShapesTheWeights(t *testing.T) {
	b := newBench(t, 0)
	all := b.train(ports.Options{"channels": 3})
	for _, loss := range []string{"image_loss", "feature_loss", "adversarial_loss"} {
		if reflect.DeepEqual(all.Tensors, b.train(ports.Options{"channels": 3, loss: 0}).Tensors) {
			t.Errorf("%s changes nothing", loss)
		}
	}
	for name := range all.Tensors.Shapes() {
		if strings.HasPrefix(name, "discriminator") || strings.HasPrefix(name, "backbone") {
			t.Errorf("%s was saved", name)
		}
	}
}

func TestThreadsAndCompanyChangeNoPicture(t *testing.T) {
	one, three := newBench(t, 1), newBench(t, 3)
	weights := one.train(nil)
	if !reflect.DeepEqual(weights, three.train(nil)) {
		t.Error("the threads change the weights")
	}
	search := ports.Options{"iterations": 6, "batch": 4, "noise": 50}
	for _, request := range []Request{{Generator: "gan", Weights: weights}, {Generator: "icnn", Options: search}, {Generator: "icnn", Options: search, Weights: weights}} {
		request.Backbone, request.Layers = one.backbone, one.layers("relu6")
		together, _, err := one.try(request)
		row := rig.Must(readRows(t.Context(), request.Layers[0].Features, []int{4}))(t)
		request.Backbone, request.Layers = three.backbone, []Layer{{Name: "relu6", Features: InMemory(row, []string{"4"})}}
		alone, _, otherErr := three.try(request)
		if err = errors.Join(err, otherErr); err != nil || !reflect.DeepEqual(together[4], alone[0]) || reflect.DeepEqual(together[3], alone[0]) {
			t.Errorf("%s draws another picture for a sample alone: %v", request.Generator, err)
		}
		request.Seed++
		if reseeded, _, _ := three.try(request); reflect.DeepEqual(reseeded, alone) != (request.Weights.Tensors != nil) {
			t.Errorf("%s: the seed must matter where the pixels start at noise, and only there", request.Generator)
		}
	}
}

func filled(value float32, samples, units int) ports.Features {
	return InMemory(ports.Array{Shape: []int{samples, units}, Values: slices.Repeat([]float32{value}, samples*units)}, nil)
}

func TestASearchThatFailsSaysSo(t *testing.T) {
	b := newBench(t, 0)
	request := Request{Generator: "icnn", Options: ports.Options{"iterations": 3, "batch": 4}, Backbone: b.backbone}
	expect := func(words string, layers ...Layer) {
		t.Helper()
		request.Layers = layers
		if _, warnings, err := b.try(request); !strings.Contains(fmt.Sprint(warnings, err), words) || err != nil && !ports.IsBadInput(err) {
			t.Errorf("got %q and %v, want %q", warnings, err, words)
		}
	}
	expect(`every feature of sample "0" is 0`, Layer{Name: "relu6", Features: filled(0, 1, 512)})
	expect("5 every feature of layer relu7 is 0", b.layers("relu6")[0], Layer{Name: "relu7", Features: Choose(filled(0, 6, 512), lists.Sequence(6))})
	expect("diverged at step 1", Layer{Name: "relu6", Features: filled(1e30, 1, 512)})
	expect("NaN or infinity", Layer{Name: "relu6", Features: filled(float32(math.NaN()), 1, 512)})
	request.Options["rate"] = 1e4
	expect("no nearer the features", Layer{Name: "relu6", Features: filled(1e-3, 1, 512)})
	live := b.layers("relu6")[0]
	if err := b.backbone.Set("classifier.1.bias", slices.Repeat([]float32{-1e6}, 512)); err != nil {
		t.Fatal(err)
	}
	expect("5 no gradient reached the picture", live)
	if _, err := b.Train(t.Context(), b.lesson(nil)); !ports.IsBadInput(err) || !strings.Contains(err.Error(), "relu6 is dead") {
		t.Error(err)
	}
}

func TestMistakes(t *testing.T) {
	b := newBench(t, 0)
	weights, own := b.train(nil), b.layers("relu6")
	channelsLast := []Layer{{Name: "conv1", Features: InMemory(ports.Array{Shape: []int{1, 15, 15, 12}, Values: make([]float32, 2700)}, nil)}}
	for words, request := range map[string]Request{
		"it needs weights":                      {Generator: "gan", Layers: own},
		`invert layer relu6 of caffenet, not`:   {Generator: "gan", Weights: weights, Layers: b.layers("relu7")},
		"the generator was trained on [512]":    {Generator: "gan", Weights: weights, Layers: []Layer{{Name: "relu6", Features: filled(1, 1, 9)}}},
		`"defc6.weight" is [256 256], not [512`: {Generator: "gan", Weights: weights, Layers: own, Options: ports.Options{"width": 8}},
		"draw pictures of size 14, not 16":      {Generator: "gan", Weights: weights, Layers: own, Options: ports.Options{"size": 16}},
		"it needs the network":                  {Generator: "icnn", Layers: own},
		"backbone caffenet gives [12 15 15]":    {Generator: "icnn", Backbone: b.backbone, Layers: channelsLast},
		"layer fc8 has 2 samples":               {Generator: "icnn", Backbone: b.backbone, Layers: append(b.layers("relu6"), Layer{Name: "fc8", Features: filled(1, 2, 3)})},
		"reference deviation of layer relu6":    {Generator: "icnn", Backbone: b.backbone, Layers: own, Rescaling: AboutMean},
		`did you mean "gan"`:                    {Generator: "gann", Layers: own},
	} {
		if _, _, err := b.try(request); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %s", err, words)
		}
	}
	untrainable := Lesson{Generator: "icnn", Backbone: b.backbone, Layer: "relu6", Pictures: b.pictures}
	for words, lesson := range map[string]Lesson{"needs no training": untrainable, "training diverged": b.lesson(ports.Options{"rate": 1e20})} {
		if _, err := b.Train(t.Context(), lesson); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %s", err, words)
		}
	}
}

func TestAGeneratorKnowsItsNetwork(t *testing.T) {
	b := newBench(t, 0)
	own := Request{Generator: "gan", Weights: b.train(nil), Backbone: b.backbone, Layers: b.layers("relu6"), Rescaling: AboutMean}
	prior := own
	prior.Generator, prior.Options = "icnn", ports.Options{"iterations": 1}
	change := func(name string, units int) {
		if err := b.backbone.Set(name, slices.Repeat([]float32{0.5}, units)); err != nil {
			t.Fatal(err)
		}
	}
	change("classifier.6.bias", 3)
	b.draw(own)
	b.draw(prior)
	change("classifier.1.bias", 512)
	for words, request := range map[string]Request{"caffenet with other weights": own, "reference deviation of layer relu6": prior} {
		if _, _, err := b.try(request); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %s", err, words)
		}
	}
	prior.Rescaling = AsTheyAre
	b.draw(prior)
}

// cancelling is a ports.Progress that cancels as soon as a generator advances.
type cancelling struct {
	rig.Silent
	cancel func()
}

func (c cancelling) Start(string, int) ports.Task { return c }
func (c cancelling) Advance(int)                  { c.cancel() }

func TestAJobCanBeCancelled(t *testing.T) {
	b := newBench(t, 0)
	ctx, cancel := context.WithCancel(t.Context())
	request := Request{Generator: "icnn", Options: ports.Options{"iterations": 12}, Backbone: b.backbone, Layers: b.layers("conv1")}
	if _, err := (Studio{b.Plugins, cancelling{cancel: cancel}}).Generate(ctx, request); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	b.draw(request)
}
