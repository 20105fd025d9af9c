package features

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// Stored says where the features of some pictures are.
type Stored struct {
	Backbone string        `json:"backbone"`
	Labels   []string      `json:"labels"`
	Layers   []StoredLayer `json:"layers"`
}

// StoredLayer is one layer's features, which ports.DecodingFiles opens by their Path.
type StoredLayer struct {
	Name string `json:"name"`
	// Shape is one picture's.
	Shape []int  `json:"shape"`
	Path  string `json:"path"`
}

// Describe says what Store would store.
func Describe(ctx context.Context, network ports.Network, layers []string, pictures Pictures, out string) (Stored, error) {
	labels, err := pictures.Labels()
	if err != nil {
		return Stored{}, err
	}
	shapes, err := Shapes(ctx, network, layers)
	if err != nil {
		return Stored{}, err
	}
	stored := Stored{Backbone: network.Traits().Name, Labels: labels}
	for i, name := range layers {
		stored.Layers = append(stored.Layers, StoredLayer{name, shapes[i], layerPath(out, name, len(layers))})
	}
	return stored, nil
}

// Store extracts to disk. Out is a folder, which gets a subfolder for each layer, or a .npy file.
// Nothing is stored unless every picture can be read.
func Store(ctx context.Context, network ports.Network, layers []string, pictures Pictures, progress ports.Progress, files ports.DecodingFiles, out string) (Stored, error) {
	stored, err := Describe(ctx, network, layers, pictures, out)
	if err != nil {
		return stored, err
	}
	writers := make([]ports.FeatureWriter, len(layers))
	for i, layer := range stored.Layers {
		if writers[i], err = files.CreateFeatures(layer.Path, ports.FeatureLayout{Samples: len(stored.Labels), Labels: stored.Labels, Shape: layer.Shape}); err != nil {
			return Stored{}, err
		}
		defer writers[i].Close()
	}
	err = Extract(ctx, network, layers, pictures, progress, func(layer, picture int, values []float32) error {
		return writers[layer].WriteSample(picture, values)
	})
	for i := 0; i < len(writers) && err == nil; i++ {
		// Some of the layers without the others would stand in the way of a second try.
		err = writers[i].Commit(context.WithoutCancel(ctx))
	}
	return stored, err
}

func layerPath(out, layer string, layers int) string {
	extension := filepath.Ext(out)
	switch {
	case !strings.EqualFold(extension, ".npy"):
		return filepath.Join(out, layer)
	case layers == 1:
		return out
	}
	return strings.TrimSuffix(out, extension) + "-" + layer + extension
}
