package weightsfile

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/percept-vision/percept/adapters/hub"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
)

const maxConfigBytes = 16 << 20

// timmConfig is the config.json of a model that timm has put on the hub.
type timmConfig struct {
	Architecture string         `json:"architecture"`
	Pool         string         `json:"global_pool"`
	Arguments    map[string]any `json:"model_args"`
	// Labels is a list or, seldom, an object.
	Labels     json.RawMessage `json:"label_names"`
	Pretrained struct {
		// Shape is [channels, height, width].
		Shape     [3]int    `json:"input_size"`
		Mean      []float64 `json:"mean"`
		Deviation []float64 `json:"std"`
	} `json:"pretrained_cfg"`
}

// fromHub reads the config first, so that a model which no backbone can run costs no download.
func fromHub(ctx context.Context, plugins ports.Plugins, request Request) (path string, stated ports.Weights, err error) {
	repository, err := hub.Open(request.Weights, request.Downloading)
	if err != nil {
		return "", stated, err
	}
	if path, err = repository.File(ctx, maxConfigBytes, "config.json"); err != nil {
		return "", stated, err
	}
	if stated, err = readTimmConfig(path, request.Backbone); err != nil {
		return "", stated, ports.BadInput("%s: %w", request.Weights, err)
	}
	manifest, err := plugins.Describe(ctx, ports.KindBackbone, stated.Backbone)
	if err != nil {
		return "", stated, fmt.Errorf("%s: %w", request.Weights, err)
	}
	if stated.Input.Size > 0 && slices.ContainsFunc(manifest.Options, func(option ports.Option) bool { return option.Name == sizeOption }) {
		stated.Options = ports.Options{sizeOption: stated.Input.Size}
	}
	path, err = repository.File(ctx, tensorfile.MaxBytes, "model.safetensors", "pytorch_model.bin")
	return path, stated, err
}

// readTimmConfig takes the backbone that is given, if any, on the user's word.
func readTimmConfig(path, backbone string) (ports.Weights, error) {
	var config timmConfig
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &config)
	}
	shape := config.Pretrained.Shape
	switch {
	case err != nil:
		return ports.Weights{}, fmt.Errorf("cannot read its config, %s: %w", path, err)
	case shape[1] != shape[2]:
		return ports.Weights{}, fmt.Errorf("it takes pictures of %d × %d, and a backbone's are square", shape[2], shape[1])
	case backbone != "":
	case config.Architecture == "":
		return ports.Weights{}, fmt.Errorf("its config, %s, is not timm's: if its tensors have a backbone's names, give that with --backbone", path)
	case len(config.Arguments) > 0 || cmp.Or(config.Pool, "avg") != "avg":
		return ports.Weights{}, fmt.Errorf("its config, %s, alters %q by model_args or global_pool: if a backbone computes the same, give that with --backbone", path, config.Architecture)
	}
	stated := ports.Weights{
		Backbone: cmp.Or(backbone, config.Architecture),
		Input:    picture.Preparation{Size: shape[1], Channels: shape[0], Mean: config.Pretrained.Mean, Deviation: config.Pretrained.Deviation},
	}
	_ = json.Unmarshal(config.Labels, &stated.Classes) // an object leaves the classes numbered
	return stated, nil
}
