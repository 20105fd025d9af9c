package weightsfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/google/renameio/v2/maybe"
	"github.com/nlpodyssey/safetensors"

	"github.com/percept-vision/percept/ports"
)

// Write saves weights. The file appears whole or not at all, and equal weights give equal bytes.
func Write(path string, weights ports.Weights) error {
	encoded, err := encode(weights)
	if err == nil {
		err = maybe.WriteFile(path, encoded, 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot save the weights as %q: %w", path, err)
	}
	return nil
}

func encode(weights ports.Weights) ([]byte, error) {
	if weights.Options == nil {
		weights.Options = ports.Options{}
	}
	// Hugging Face's loaders want "format" wherever there is metadata.
	metadata := map[string]string{"format": "pt", keyVersion: strconv.Itoa(Version), keyBackbone: weights.Backbone}
	for key, value := range map[string]any{keyOptions: weights.Options, keyInput: weights.Input, keyClasses: weights.Classes} {
		text, err := json.Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		metadata[key] = string(text)
	}
	views := make(map[string]safetensors.TensorView, len(weights.Tensors))
	for name, tensor := range weights.Tensors {
		data, err := binary.Append(nil, binary.LittleEndian, tensor.Values)
		if err == nil {
			views[name], err = safetensors.NewTensorView(safetensors.F32, convert[uint64](tensor.Shape), data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return safetensors.Serialize(views, metadata)
}

func convert[To, From int | uint64](shape []From) []To {
	converted := make([]To, len(shape))
	for axis, length := range shape {
		converted[axis] = To(length)
	}
	return converted
}
