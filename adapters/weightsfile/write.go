package weightsfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// Write saves weights. The file appears whole or not at all, and equal weights give equal bytes.
func Write(path string, weights ports.Weights) error {
	if err := wholefile.Write(path, func(file io.Writer) error { return encode(file, weights) }); err != nil {
		return fmt.Errorf("cannot save the weights as %q: %w", path, err)
	}
	return nil
}

func encode(file io.Writer, weights ports.Weights) error {
	if weights.Options == nil {
		weights.Options = ports.Options{}
	}
	// Hugging Face's loaders want "format" wherever there is metadata.
	metadata := map[string]string{"format": "pt", keyVersion: strconv.Itoa(Version), keyBackbone: weights.Backbone}
	for key, value := range map[string]any{keyOptions: weights.Options, keyInput: weights.Input, keyClasses: weights.Classes} {
		text, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		metadata[key] = string(text)
	}
	return serialize(file, metadata, weights.Tensors)
}

func serialize(file io.Writer, metadata map[string]string, tensors map[string]ports.Array) error {
	views, buffer := make(map[string]view, len(tensors)), new([]byte)
	for name, tensor := range tensors {
		if graph.Shape(tensor.Shape).Size() != len(tensor.Values) {
			return fmt.Errorf("%s has %d values and the shape %v", name, len(tensor.Values), tensor.Shape)
		}
		views[name] = view{tensor, buffer}
	}
	return safetensors.SerializeToWriter(views, metadata, file)
}

// view is a safetensors.View that is encoded as it is written, in a buffer that all share.
type view struct {
	array  ports.Array
	buffer *[]byte
}

func (view) DType() safetensors.DType { return safetensors.F32 }
func (v view) DataLen() uint64        { return 4 * uint64(len(v.array.Values)) }

func (v view) Shape() []uint64 {
	shape := make([]uint64, len(v.array.Shape))
	for axis, length := range v.array.Shape {
		shape[axis] = uint64(length)
	}
	return shape
}

func (v view) Data() []byte {
	// It fails only for types of no fixed size.
	*v.buffer, _ = binary.Append((*v.buffer)[:0], binary.LittleEndian, v.array.Values)
	return *v.buffer
}
