package diffusion_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/plugins/generators/diffusion"
	"github.com/percept-vision/percept/plugins/generators/diffusion/process"
	"github.com/percept-vision/percept/plugins/generators/diffusion/unet"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestPublishedLayout(t *testing.T) {
	variables, count := diffusion.Design{Shape: unet.Published(), Units: 4096, Batch: 1}.LossProgram(0).Variables(), 0
	for _, node := range variables {
		count += node.Shape.Size()
	}
	if len(variables) != 500 || count != 294_138_054 {
		t.Fatalf("%d parameters in %d tensors", count, len(variables))
	}
	shared := os.Getenv("PERCEPT_SHARED")
	if shared == "" {
		t.Skip("set PERCEPT_SHARED to compare the names and shapes")
	}
	for line := range strings.Lines(string(rig.Must(os.ReadFile(filepath.Join(shared, "spec", "diffusion-unet-keys.tsv")))(t))) {
		name, lengths, _ := strings.Cut(line, "\t")
		var shape graph.Shape
		rig.Must(0, json.Unmarshal([]byte(lengths), &shape))(t)
		if variables[name] == nil || !variables[name].Shape.Equal(shape) {
			t.Errorf("%s is %v, not %v", name, variables[name], shape)
		}
	}
}

func TestChainsReachBothEnds(t *testing.T) {
	for _, count := range []int{2, 3, 7, 50, 400, 1001, 3999, process.Times} {
		chain := process.Chain(count, process.Noise)
		if chain[0].Time != 0 || chain[count-1].Time != process.Times-1 || len(slices.CompactFunc(chain, func(a, b process.Moment) bool { return a.Time == b.Time })) != count {
			t.Errorf("a chain of %d misses an end or repeats a time", count)
		}
	}
}

func newStudio(t *testing.T, threads int) (reconstruct.Studio, ports.Compute) {
	t.Setenv(pluginhost.FolderVariable, t.TempDir())
	device := rig.Must(cpu.New(cpu.Options{Threads: threads}))(t)
	plugins := rig.Must(pluginhost.New(builtin.All(), device, zap.NewNop()))(t)
	t.Cleanup(device.Close)
	t.Cleanup(plugins.Close)
	return reconstruct.Studio{Plugins: plugins, Progress: rig.Silent{}}, device
}

const (
	layer = "conv6"
	side  = 8
)

// learn inverts an untrained network on three kinds of block, and gives the features of one of each.
func learn(t *testing.T, threads, steps int) (ports.TrainedGenerator, ports.Array) {
	studio, device := newStudio(t, threads)
	spec := model.Spec{Backbone: "endstop", Options: ports.Options{"size": 32, "width": 8}, Classes: rig.Blocks{}.Classes()}
	backbone := rig.Must(model.New(t.Context(), device, studio.Plugins, spec))(t)
	defer backbone.Close()
	rig.Must(0, backbone.Initialise(1))(t)
	pictures := features.FromDataset(rig.Cycle(3))
	trained := rig.Must(studio.Train(t.Context(), reconstruct.Lesson{
		Generator: "diffusion", Backbone: backbone, Layer: layer, Pictures: pictures, Seed: 1,
		Options: ports.Options{"size": side, "channels": 1, "width": 16, "levels": 2, "blocks": 1, "attention": 1, "steps": steps, "batch": 3, "rate": 4e-3, "sampling_steps": 20, "predicts": "velocity"},
	}))(t)
	return trained.TrainedGenerator, rig.Must(features.Collect(t.Context(), backbone, []string{layer}, pictures, rig.Silent{}))(t)[0]
}

func draw(t *testing.T, threads int, request reconstruct.Request, rows ports.Array, labels ...string) (pictures [][]uint8, err error) {
	studio, _ := newStudio(t, threads)
	request.Generator, request.Layers = "diffusion", append(request.Layers, reconstruct.Layer{Name: layer, Features: reconstruct.InMemory(rows, labels)})
	request.Take = func(_ int, p picture.Picture) error {
		pictures = append(pictures, p.Pixels)
		return nil
	}
	_, err = studio.Generate(t.Context(), request)
	return pictures, err
}

func TestTrainedGenerator(t *testing.T) {
	weights, rows := learn(t, 2, 250)
	plain := reconstruct.Request{Weights: weights}

	t.Run("puts each block in its place", func(t *testing.T) {
		ddim := reconstruct.Request{Weights: weights, Options: ports.Options{"sampler": "ddim"}}
		for i, pixels := range append(rig.Must(draw(t, 2, plain, rows))(t), rig.Must(draw(t, 2, ddim, rows))(t)...) {
			var places []int
			for _, row := range []int{1, 4, 6} {
				places = append(places, int(pixels[row*side+1])+int(pixels[row*side+2]))
			}
			own := places[i%3]
			if own < slices.Max(slices.Delete(places, i%3, i%3+1))+255 {
				t.Errorf("picture %d does not show its own block alone", i)
			}
		}
	})

	t.Run("a picture depends on its seed and label alone", func(t *testing.T) {
		// There are more than fill a batch.
		many := ports.Array{Shape: graph.Shape(rows.Shape).With(0, 21), Values: slices.Repeat(rows.Values, 7)}
		among := rig.Must(draw(t, 3, plain, many, strings.Split("abcdefghijklmnopqrstu", "")...))(t)
		one := ports.Array{Shape: graph.Shape(rows.Shape).With(0, 1), Values: rows.Row(2)}
		if alone := rig.Must(draw(t, 1, plain, one, "u"))(t); !slices.Equal(alone[0], among[20]) {
			t.Error("the batch or the threads changed a picture")
		}
		if reseeded := rig.Must(draw(t, 1, reconstruct.Request{Weights: weights, Seed: 1}, one, "u"))(t); slices.Equal(reseeded[0], among[20]) || slices.Equal(among[2], among[20]) {
			t.Error("another seed or label gave the same picture")
		}
	})

	t.Run("refuses", func(t *testing.T) {
		set := func(name string, value any) reconstruct.Request {
			return reconstruct.Request{Weights: weights, Options: ports.Options{name: value}}
		}
		for words, request := range map[string]reconstruct.Request{
			"ancestral or ddim": set("sampler", "euler"),
			"multiple of 2 for": set("size", 9),
			"noise or velocity": set("predicts", "picture"),
			"predicts=velocity": set("predicts", "noise"),
			"size=8":            set("size", 16),
			"multiple of 8":     set("width", 12),
			"1 or 3":            set("channels", 2),
			"at most levels":    set("attention", 3),
			"do not fit":        set("blocks", 2),
			"needs weights":     {Options: weights.Options},
			"of one layer":      {Layers: []reconstruct.Layer{{Name: "other", Features: reconstruct.InMemory(rows, nil)}}},
		} {
			if _, err := draw(t, 1, request, rows); !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
				t.Errorf("want %q, got %v", words, err)
			}
		}
		huge := ports.Array{Shape: rows.Shape, Values: slices.Repeat([]float32{1e36}, len(rows.Values))}
		if _, err := draw(t, 1, plain, huge); !ports.IsBadInput(err) {
			t.Errorf("features that overflow gave %v", err)
		}
	})
}

func TestTrainingRepeatsOnAnyThreads(t *testing.T) {
	one, _ := learn(t, 1, 5)
	three, _ := learn(t, 3, 5)
	for name := range one.Tensors.Shapes() {
		if !slices.Equal(rig.Must(one.Tensors.Tensor(name))(t).Values, rig.Must(three.Tensors.Tensor(name))(t).Values) {
			t.Fatalf("%s differs", name)
		}
	}
}
