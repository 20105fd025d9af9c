package wire

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// Limits on an observer. MaxObservedValues is that on one layer, and on all the layers of one call.
const (
	MaxObservedValues = 1 << 28
	maxLayers         = 100_000
	maxClasses        = 1 << 20
	maxAxes           = 8
)

var (
	// A layer's name is also that of a folder of features.
	layerName = regexp.MustCompile(`^[^./\\\pC][^/\\\pC]{0,199}$`)
	className = regexp.MustCompile(`^\P{Cc}{1,1000}$`)
	digest    = regexp.MustCompile(`^[[:graph:]]{0,200}$`)
)

func encodeOutline(handle uint64, o ports.Outline) *wirev1.Outline {
	return &wirev1.Outline{
		Handle: handle, Size: int64(o.Size), Channels: int64(o.Channels), Batch: int64(o.Batch), Classes: o.Classes, Parameters: int64(o.Parameters),
		Digest: o.Digest, CodeDigest: o.CodeDigest,
		Layers: mapSlice(o.Layers, func(l ports.OutlineLayer) *wirev1.Outline_Layer {
			return &wirev1.Outline_Layer{Name: l.Name, Shape: toInt64s(l.Shape)}
		}),
	}
}

func decodeOutline(o *wirev1.Outline) ports.Outline {
	return ports.Outline{
		Size: int(o.GetSize()), Channels: int(o.GetChannels()), Batch: int(o.GetBatch()), Classes: o.GetClasses(), Parameters: int(o.GetParameters()),
		Digest: o.GetDigest(), CodeDigest: o.GetCodeDigest(),
		Layers: mapSlice(o.GetLayers(), func(l *wirev1.Outline_Layer) ports.OutlineLayer {
			return ports.OutlineLayer{Name: l.GetName(), Shape: toInts(l.GetShape())}
		}),
	}
}

func checkOutline(o ports.Outline) error {
	if err := checkLayers(o.Layers); err != nil {
		return err
	}
	logits, edges := o.Shape(ports.OutputLogits), o.Shape(ports.OutputEdges)
	switch {
	case o.Size < 1 || o.Size > picture.MaxSize:
		return fmt.Errorf("its size is %d, and must be from 1 to %d", o.Size, picture.MaxSize)
	case o.Channels != 1 && o.Channels != 3:
		return fmt.Errorf("it takes %d channels, and must take 1 (grey) or 3 (RGB)", o.Channels)
	case o.Batch < 0 || o.Parameters < 0:
		return errors.New("its batch and its count of parameters must not be negative")
	case !digest.MatchString(o.Digest) || !digest.MatchString(o.CodeDigest):
		return errors.New("its digest must be at most 200 characters of ASCII, with no spaces")
	case logits != nil && (len(logits) != 1 || logits[0] < 2 || logits[0] > maxClasses):
		return fmt.Errorf("its logits have the shape %d for one picture, and must be one row of 2 to %d classes", logits, maxClasses)
	case edges != nil && !slices.Equal(edges, []int{1, o.Size, o.Size}):
		return fmt.Errorf("its edges have the shape %d for one picture, and not [1 %d %[2]d]", edges, o.Size)
	case len(o.Classes) > 0 && !slices.Equal(logits, []int{len(o.Classes)}):
		return fmt.Errorf("it names %d classes, and its logits have the shape %d", len(o.Classes), logits)
	}
	for _, class := range o.Classes {
		if !className.MatchString(class) {
			return fmt.Errorf("%.60q cannot name a class, which has 1 to 1,000 characters on one line", class)
		}
	}
	return nil
}

func checkLayers(layers []ports.OutlineLayer) error {
	if len(layers) == 0 || len(layers) > maxLayers {
		return fmt.Errorf("it has %d layers and outputs, and must have from 1 to %d", len(layers), maxLayers)
	}
	taken := map[string]bool{}
	for _, layer := range layers {
		switch {
		case !layerName.MatchString(layer.Name):
			return fmt.Errorf("%.60q cannot name a layer, which has 1 to 200 characters, no slash, and no dot at the start", layer.Name)
		case taken[layer.Name]:
			return fmt.Errorf("it has two layers named %q", layer.Name)
		case len(layer.Shape) == 0 || len(layer.Shape) > maxAxes:
			return fmt.Errorf("its layer %q has %d axes for one picture, and must have from 1 to %d", layer.Name, len(layer.Shape), maxAxes)
		}
		taken[layer.Name] = true
		values := 1
		for _, length := range layer.Shape {
			if length < 1 || length > MaxObservedValues/values {
				return fmt.Errorf("its layer %q has the shape %d, and must have from 1 to %d values", layer.Name, layer.Shape, MaxObservedValues)
			}
			values *= length
		}
	}
	return nil
}
